import warnings
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import errors_of, run

import fstlang

FEATURES = """features {
    voice: b d g m n ŋ
    stop:  p t k b d g   // a note
    nasal: m n ŋ
    place = labial:  p b m
    place = coronal: t d n
    place = dorsal:  k g ŋ
}
define Vowel = [aeiou]
"""
VOWELS = "features {\n high: i y ɯ u\n back: ɯ u a o\n round: y u ø o\n vowel: i y ɯ u e ø a o\n voice = 0: t k\n}\n"


def forms(source, *words):
    machine = fstlang.compile(source)
    return [" ".join(sorted(machine.generate(word))) for word in words]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("[+nasal]", "m n ŋ"),
        ("[-voice]", "k p t"),
        ("[−voice]", "k p t"),
        ("[+stop,-voice]", "k p t"),
        ("[+stop -voice]", "k p t"),
        ("[ + stop; + Voice ]", "b d g"),
        ("[+stop, place = labial]", "b p"),
        ("[place=labial +nasal]", "m"),
        ("[place != labial, place != dorsal]", "d n t"),
        ('[+nasal] "a" - "ma"', "na ŋa"),
        ("Twice([+nasal, place = labial])", "mm"),
    ],
)
def test_a_bundle_is_its_segments(expression, expected):
    machine = fstlang.compile(f"{FEATURES}define Twice(x) = x x\ndefine A = {expression}")
    assert " ".join(sorted(pair.upper for pair in machine.pairs())) == expected


@pytest.mark.parametrize(
    ("rule", "words", "expected"),
    [
        ("[+nasal] -> [place = ?p] / _ [+stop, place = ?p]", "anpa aŋd ana", "ampa and ana"),
        ("[+nasal] -> [αplace] / _ [αplace]", "anpa ama", "ampa ama"),
        ("[+stop] -> [αvoice] / _ [+stop, αvoice]", "abta akda", "apta agda"),
        ("[+stop] -> [-αvoice] / _ [+stop, αvoice]", "apta abta", "abta abta"),
        ("[+stop] -> [voice = ?v] / _ output([+stop, ?v voice])", "abdka", "aptka"),
        ('"" -> "e" / [place = ?p] _ [place = ?p]', "mb mt", "meb mt"),
        ('"" -> "e" / [place = ?p] _ [place != ?p]', "mb mt ma", "mb met ma"),
        ('"N" -> [+nasal, place = ?p] / _ [place = ?p]', "Nk Na", "ŋk Na"),
        ('"" -> [+stop, -voice, place = ?p] / [+nasal, place = ?p] _ "s"', "ms ŋs", "mps ŋks"),
        ("[+stop] [+stop] -> [-voice] [+voice]", "bt", "pd"),
        ('[+stop] -> [-voice] "h" / # _', "bab", "phab"),
        ('[+stop] - "g" -> [-voice] | "" / _ #', "ab ag", "a ap ag"),
        ("[bd] -> Voiceless", "bdg", "ptg"),
        ("optional [+stop] -> [-voice] <1>", "b", "b p"),
        ("each [+nasal] -> [xyz]", "mnŋ", "xyz"),
        ('"V" -> v / v "h"? _ where v in Vowel', "mahVn oV tV", "mahan oo tV"),
        ("c v -> v c / _ # where c in [+stop], v in Vowel", "aata ma", "aaat ma"),
        ("c v -> v c / _ #\n where c in [+stop] and v in Vowel", "aata", "aaat"),
        ('v -> "" / _ w where v in Vowel, w in Vowel - v', "ai aa", "i aa"),
        ('"R" -> s / _ s where s in "ba" | "kan" | ""', "Rba", "ba baba"),
        ('"C" -> c / c _ where c in [+stop]', "bC", "bb"),
        ("c -> [-voice] / _ c where c in [+stop]", "bb bd", "pb bd"),
        ('t -> "" / t _ where t in Number', "+SG+SG+PL", "+SG+PL"),
        ('parallel {\n "V" -> v / v _ where v in Vowel\n [+stop] -> [-voice] / _ #\n}', "aVb", "aap"),
    ],
)
def test_rules(rule, words, expected):
    source = f"{FEATURES}tags Number = +SG +PL\ndefine Voiceless = [-voice]\nrules R {{ r: {rule} }}"
    assert " ".join(forms(source, *words.split())) == expected


@pytest.mark.parametrize(
    ("lines", "words", "expected"),
    [
        ("r: [+stop]:[-voice] <=> _ #", "bab tat", "bap tat"),
        ("r: [+nasal]:[place = ?p] <=> _ [+stop, place = ?p]", "anpa ampa ama aŋd", "ampa ampa ama and"),
        ('r: "V":v <=> v "h"? _ where v in Vowel', "ahV oV tV", "aha oo tV"),
        ('r: "h":"" <=> v _ v where v in Vowel', "aha ahi", "aa ahi"),
        ('r: "h":"" <=> _ except v _ v where v in Vowel', "aha ahi", "aha ai"),
        ('r: "h":"" <=> v _ except _ v where v in Vowel', "aha ahi thi", "aha ai thi"),
        ('pairs [+stop, +voice]:[-voice]\n r: "":"e" <=> [+stop]:[-voice] _ #', "ab", "ape"),
    ],
)
def test_two_level_rules(lines, words, expected):
    assert " ".join(forms(f"{FEATURES}twolevel R {{\n {lines}\n}}", *words.split())) == expected


@pytest.mark.parametrize(
    ("keyword", "rule"),
    [
        ("rules", '"V" -> v / v _ where v in Vowel unless loan'),
        ("rules", '"V" -> v / v _ if not loan where v in Vowel'),
        ("rules", '"V" -> v / v _ if class = 1 where v in Vowel'),
        ("rules", '"V" -> v / v _, # w "x" _ where v in Vowel, w in Noun unless loan'),
        ("twolevel", '"V":v <=> v _ where v in Vowel if class = 1'),
    ],
)
def test_variables_go_with_conditions(keyword, rule):
    lexicon = "lexicon Noun {\n taV [class = 1]\n koV [loan]\n}\n"
    source = f"{FEATURES}{lexicon}{keyword} R {{ r: {rule} }}\ndefine A = Noun @ R"
    assert forms(source, "taV", "koV") == ["taa", "koV"]


def test_features_with_greek_names():
    features = "features {\n ηχηρό: β\n τριβόμενο: β φ\n}\n"
    assert forms(f"{features}rules R {{ r: [+τριβόμενο] -> [-ηχηρό] }}", "β") == ["φ"]
    assert forms(f"{features}rules R {{ r: [+τριβόμενο] -> [αηχηρό] / _ [αηχηρό] }}", "βφ") == ["φφ"]


def test_bundles_in_a_paradigm():
    source = f"""{FEATURES}tags +SG +PL
lexicon Noun {{ tab }}
rules Devoicing {{ r: [+stop] -> [-voice] / _ # }}
paradigm P for Noun {{
    +SG : stem @ Devoicing
    +PL : stem "e" [+nasal, place = labial]
}}"""
    assert forms(source, "tab+SG", "tab+PL") == ["tap", "tabem"]


def test_harmony_spreads_as_a_loop_over_the_word_does():
    rule = "r: [+high] -> [αback, βround] / output([+vowel, αback, βround] [-vowel]*) _"
    machine = fstlang.compile(f"{VOWELS}rules R {{ {rule} }}")
    high = dict(zip("iyɯueøao", "iyɯuiyɯu", strict=True))
    for word in map("".join, product("iuøat", repeat=4)):
        expected, last = "", ""
        for letter in word:
            expected += high[last] if last and letter in "iu" else letter
            last = expected[-1] if letter != "t" else last
        assert machine.generate(word) == [expected]


@settings(max_examples=15, deadline=None)
@given(*[st.lists(st.sampled_from(["x", "y", '"a"', "#"]), max_size=2)] * 2, st.sampled_from(["x", "y"]))
def test_a_rule_with_variables_is_its_copies_in_parallel(left, right, new):
    def line(x, y):
        parts = ["x", "->", new, '"c"', "/", *left, "_", *right, ",", "y", "y", "_"]
        return " ".join({"x": x, "y": y}.get(part, part) for part in parts)

    copies = "\n".join(line(f'"{x}"', f'"{y}"') for x in "ab" for y in "bc")
    written = fstlang.compile(f"rules R {{ r: {line('x', 'y')} where x in [ab], y in [bc] }}")
    spelt_out = fstlang.compile(f"rules R {{ r: parallel {{\n{copies}\n}} }}")
    for word in map("".join, product("abc", repeat=4)):
        assert sorted(written.generate(word)) == sorted(spelt_out.generate(word))


@pytest.mark.parametrize(
    ("line", "place", "message"),
    [
        ('[+voise] -> ""', "voise", "there is no feature voise"),
        ('[+stop, +round] -> ""', "round", "there is no feature round"),
        ('[place = velar] -> ""', "place = velar", "the feature place has no value velar"),
        ('[+place] -> ""', "+place", "the feature place has no value +"),
        ('[+voice, -voice] -> ""', "-voice", "gives voice twice"),
        ('[+nasal, +stop] -> ""', "[+nasal, +stop]", "no segment has all these features"),
        ('[+nasal, stop] -> ""', "[+nasal, stop]", "this bundle is malformed"),
        ('[^+nasal] -> ""', "[^+nasal]", "this bundle is malformed"),
        ('[nasal] -> ""', "[nasal]", "nasal is a feature"),
        ("[+nasal] -> [-voice]", "[-voice]", "[-voice] makes no segment of m (and so it is with n, ŋ)"),
        ('"a" -> [+nasal]', "[+nasal]", '"a" has no features to keep, and m, n, ŋ all are [+nasal]'),
        ("[+nasal] -> [place = ?q] / _ [place = ?p]", "place = ?q", "nothing gives the variable ?q its value"),
        ("[+nasal] -> [place = ?p] / _ [place = ?p], _ #", "place = ?p", "nothing gives the variable ?p"),
        ('[place = ?p] -> ""', "place = ?p", "?p stands nowhere else"),
        ("[+stop] -> [voice = ?p] / _ [place = ?p]", "place = ?p", "no value in common"),
        ("[+stop] -> [-αplace] / _ [αplace]", "-αplace", "place is not binary"),
        ("[+stop] -> [place != labial]", "place != labial", "must say which value"),
        ('[+stop] -> [+voice] - "g"', '[+voice] - "g"', "cannot tell which segment"),
        ("[+stop]+ -> [-voice]", "[+stop]+", "what a bundle changes"),
        ('"V" -> w / v _ where v in Vowel', "w", "w is not defined"),
        ('"V" -> "v" where v in Vowel', "v", "does not use the variable v"),
        ('"V" -> v / [v] _ where v in Vowel', "[v]", "v is a variable"),
        ('"V" -> v where v in Vowel, v in Vowel', "v", "two variables"),
        ('"V" -> v where v in Vowel*', "Vowel*", "the values of a variable"),
        ('"V" -> v where v in "a":"b"', '"a":"b"', "must be strings, not pairs"),
        ('"V" -> v where v in Vowel - Vowel', '"V" -> v', "no values of its variables"),
        ("v -> w where v in Vowel{3}, w in Vowel{3}", "v -> w", "limit of 10,000 settings"),
    ],
)
def test_slips_in_rules(line, place, message):
    [error] = errors_of(f"{FEATURES}rules R {{ r: {line} }}")
    assert message in error.message
    assert (error.place.line, error.place.text) == (10, place)


@pytest.mark.parametrize(
    ("source", "place", "message"),
    [
        ("features {\n voice b d\n}", "voice b d", "expected a feature, a colon and segments"),
        ("features { voice: b, d }", "b,", "does not look like a segment"),
        ("features { voice: b nasal: m }", "nasal:", "does not look like a segment"),
        ("features {\n place = a: p\n place = b: p\n}", "p", "p has two values of place"),
        ("features {\n voice: b\n voice = weak: d\n}", "voice = weak: d", "both binary"),
        ("features { only p }", "p", "no chart to choose from"),
        (FEATURES + "define B = [place = ?p]", "place = ?p", "?p is in no rule"),
        (FEATURES + "twolevel B { r: [-voice]:[+stop] <=> _ # }", "r: [-voice]:[+stop] <=> _ #", "changes no segment"),
        ("features {\n voice: b β\n stop: p b β\n}\nrules B { r: [p] -> [+voice] }", "[+voice]", "of p: b, β"),
        ("define B = [+stop, place = ?p]", "stop", "there is no feature stop"),
    ],
)
def test_slips_in_declarations(source, place, message):
    error = errors_of(f'{source}\ndefine A = "a"')[0]
    assert message in error.message
    assert error.place.text == place


@pytest.mark.parametrize("features", ["", "features { nasal: m }\n"])
def test_with_no_such_feature_it_is_a_class_of_letters(features):
    with pytest.warns(fstlang.FstlangWarning, match="no feature voice is declared"):
        machine = fstlang.compile(f"{features}define A = [+voice]")
    assert sorted(pair.upper for pair in machine.pairs()) == sorted("+voice")


@pytest.mark.parametrize(
    ("source", "word"),
    [
        ("define A = [-a-z] [+-] [αεη] [0abc] [a=] [\\-aeiou]", "-+ε0=e"),
        ("tags +SG +PL\ndefine A = [+SG+PL]", "+PL"),
        ('define features = "a"\ndefine A = "b" |\n features features', "aa"),
        ('define where = "a"\ndefine x = "b"\ndefine in = "c"\ndefine A = x where x in', "babc"),
        ('define and = "a"\ndefine in = "c"\ndefine A = in and in in', "cacc"),
        ('define tags = "a"\nmorphotactics A {\n tags tags\n}', "aa"),
    ],
)
def test_older_grammars_keep_their_meaning(source, word):
    with warnings.catch_warnings(action="error"):
        assert fstlang.compile(source).accepts(word)


def test_an_import_brings_its_features_and_keeps_its_own_classes(tmp_path):
    (tmp_path / "sounds.fstl").write_text(FEATURES, "utf-8")
    (tmp_path / "old.fstl").write_text("define Old = [+nasal]")
    (tmp_path / "main.fstl").write_text('import "sounds.fstl"\nimport "old.fstl"\ndefine A = [+nasal] Old')
    with pytest.warns(fstlang.FstlangWarning):
        machine = fstlang.load(tmp_path / "main.fstl")
    assert machine.accepts("m+")
    assert not machine.accepts("mm")


def test_explain_and_check_know_a_rule_as_it_is_written(tmp_path):
    (tmp_path / "g.fstl").write_text(
        f"""{FEATURES}lexicon Words {{ maVnpaW }}
rules R {{
    assimilation: [+nasal] -> [place = ?p] / _ [+stop, place = ?p]
    both: parallel {{
        "V" -> v / v _ where v in Vowel
        "X" -> v / v _ where v in Vowel
    }}
    idle: "Y" -> v / v _ where v in Vowel
}}
twolevel T {{ copying: "W":v <=> v _ where v in Vowel }}
define A = Words @ R @ T
""",
        "utf-8",
    )
    explained = run("explain", tmp_path / "g.fstl", "maampaa").stdout
    assert [explained.count(name) for name in ("assimilation", "both", "copying")] == [1, 1, 1]
    done = run("check", tmp_path / "g.fstl", status=1)
    found = [line.split("g.fstl:")[1] for line in (done.stdout + done.stderr).splitlines() if "g.fstl:" in line]
    assert found == ["15:9: warning: this line of both never applies", "17:5: warning: the rule idle never applies"]
