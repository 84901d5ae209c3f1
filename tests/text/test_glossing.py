"""Morphs and glosses: each kind of morph, each notation, the formats, and that the analyses are those of `parse`."""

import pickle
import shutil
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import data, errors_of, run

import fstlang
from fstlang.base.diagnostics import display_width
from fstlang.text.glossing import Glosser

TAGS = "tags +N +V +SG +PL +3 +PAST +PTCP +NEG +AV +GEN\n"
NOUNS = f"""{TAGS}gloss +N = ""
lexicon Noun {{
    cat [gloss = feline]
    bat [gloss = club]
    bat [gloss = "flying mammal"]
    bat
    fox
}}
paradigm Nouns for Noun {{
    +N+SG : stem
    +N+PL : stem "^s"
}}
rules Spelling {{
    e: "" -> "e" / "x" "^" _
    seam: "^" -> ""
}}
define Words = Nouns @ Spelling
"""
VERB = TAGS + "lexicon Verb {\n mach [gloss = make]\n}\n"


def glosses(machine, word):
    return [f"{gloss.segments} {gloss.gloss}" for gloss in machine.gloss(word)]


def by_kernel(machine, words):
    lines = "".join(f"{word}\n" for word in words).encode()
    return b"".join(Glosser(machine.transducer).answer_lines(lines, None, "+?")).decode()


def one_by_one(machine, words):
    return "".join("".join("\t".join(g[:4]) + "\n" for g in machine.gloss(word)) or f"{word}\t+?\n" for word in words)


@pytest.mark.parametrize(
    ("source", "word", "expected"),
    [
        (NOUNS, "cats", ["cat-s feline-PL"]),
        (NOUNS, "cat", ["cat feline.SG"]),
        (NOUNS, "foxes", ["fox-es fox-PL"]),
        (NOUNS, "bats", ["bat-s club-PL", "bat-s flying.mammal-PL", "bat-s bat-PL"]),
        (NOUNS + "define A = capitals(Words)", "FOXES", ["FOX-ES fox-PL"]),
        (NOUNS + 'define A = Words - "cat+N+SG":"cat"', "cats", ["cat-s feline-PL"]),
        (NOUNS + 'define A = Words & (.* "+PL"):(.*)', "cats", ["cat-s feline-PL"]),
        (NOUNS + 'define A = prefer("cat+N+PL":"cats", Words)', "cats", ["cats cat.PL"]),
        (NOUNS + 'define A = prefer("cat+N+PL":"kine", Words)', "foxes", ["fox-es fox-PL"]),
        (NOUNS + 'define A = (. | "+V":"+N")* @ Words @ .* "s"', "cats", ["cat-s feline-PL", "cat-s feline-V.PL"]),
        (NOUNS + 'define A = Noun "":"-" Words', "fox-cats", ["fox-cat-s fox-feline-PL"]),
        (NOUNS + "define A = reverse(Words)", "sexof", ["sexof PL.xof"]),
        (VERB + 'paradigm P for Verb { +PTCP : "ge" stem "t" }', "gemacht", ["ge-mach-t PTCP-make-PTCP"]),
        (VERB + 'paradigm P for Verb { +NEG : "un" stem }', "unmach", ["un-mach NEG-make"]),
        (VERB + 'paradigm P for Verb { +AV : infix(stem, "um", .) }', "mumach", ["m<um>ach <AV>make"]),
        (VERB + 'paradigm P for Verb { +AV : infix(stem, "n", ...) }', "macnh", ["mac<n>h make<AV>"]),
        (VERB + 'define A = infix(Verb, "um", .) "+AV":""', "mumach", ["m<um>ach <AV>make"]),
        (VERB + 'paradigm P for Verb { +PL : reduplicate(stem, "-") }', "mach-mach", ["mach~mach make~PL"]),
        (VERB + 'define A = reduplicate(Verb "+PL":"s")', "machsmachs", ["mach-s~machs make-PL~make"]),
        (VERB + 'paradigm P for Verb { +PAST : "tat" }', "tat", ["tat make.PAST"]),
        (VERB + 'paradigm P for Verb {\n stem long = stem "i"\n +3+SG : long "t" }', "machit", ["machi-t make-3SG"]),
        (VERB + 'define A = "+NEG":"un" Verb "=be+3":"s"', "unmachs", ["un-mach=s NEG-make=be.3"]),
        (VERB + 'define A = Verb "":"e" "+GEN":"n"', "machen", ["mach-en make-GEN"]),
        (VERB + "lexicon Link { : e }\n" + 'define A = Verb Link "+GEN":"n"', "machen", ["mach-e-n make-?-GEN"]),
        (VERB + "lexicon End { +PL : s [gloss = many] }\ndefine A = Verb End", "machs", ["mach-s make-many"]),
        (TAGS + 'define A = ("cat" | "e-mail") "+N":"" "+PL":"s"', "e-mails", ["e\u2010mail-s e.mail.N-PL"]),
        (TAGS + 'define A = "q":. "+PL":. .', "xyz", ["x-y-z q-PL-z"]),
        ('lexicon L { cat }\ndefine A = L "+Pl":"s"', "cats", ["cat-s cat-Pl"]),
        (
            VERB + 'flag F = on\ndefine A = ("+NEG":"un" set(F = on))? Verb (require(F = on) "+PL":"s" | forbid(F))',
            "unmachs",
            ["un-mach-s NEG-make-PL"],
        ),
        (
            TAGS + 'symbols ch\nlexicon L { mac }\ndefine A = L "+PL":"h" @ ("mach" | "x")',
            "mach",
            ["mac-h mac-PL"],
        ),
    ],
)
@pytest.mark.filterwarnings("ignore::fstlang.FstlangWarning")
def test_each_kind_of_morph(source, word, expected):
    machine = fstlang.compile(source)
    assert glosses(machine, word) == expected
    assert by_kernel(machine, [word, "qqqq"]) == one_by_one(machine, [word, "qqqq"])


def test_guesses_and_irregular_forms(here):
    here("n.tsv", "form\tgloss\t+PL\ngoose\tbird\tgeese\ncat\tfeline\nhat\tcap\n")
    source = f'{TAGS}lexicon Noun from "n.tsv"\nparadigm P for Noun {{\n+SG : stem\n+PL : stem "s"\n}}\n'
    machine = fstlang.compile(source + "define A = fallback(P, guess(P, Noun))")
    assert glosses(machine, "geese") == ["geese bird.PL"]
    assert glosses(machine, "cats") == ["cat-s feline-PL"]
    assert "blat-s blat-PL.GUESS" in glosses(machine, "blats")
    assert machine.paradigm("blat").forms == {}


LEXC = """Multichar_Symbols +N +Pl @P.X.ON@ @R.X.ON@
LEXICON Root\n@P.X.ON@ Stems ;\nLEXICON Stems\nfox N ;\nLEXICON N\n+N:0 Number ;
LEXICON Number\n@R.X.ON@ Number ;\n+Pl:0 S ;\nLEXICON S\n0:%^s # ;\n"""
DIX = """<dictionary><sdefs><sdef n="pl"/></sdefs><pardefs><pardef n="y">
<e><p><l>ies</l><r>y<s n="pl"/></r></p></e></pardef></pardefs>
<section id="main" type="standard"><e><i>cit</i><par n="y"/></e></section></dictionary>"""


@pytest.mark.parametrize(
    ("files", "word", "expected"),
    [
        (
            {"a.lexc": LEXC, "a.twol": 'Alphabet f o x s %^:0 %^:e ;\nRules\n"e" %^:e <=> x _ ;'},
            "foxes",
            "fox-es fox.N-Pl",
        ),
        ({"a.lexd": "PATTERNS\nV T\nLEXICON V\nsing\nLEXICON T\n<prs>:s\n"}, "sings", "sing-s sing-prs"),
        (
            {"a.lexd": "PATTERNS\n:P V P:\nLEXICON V\nsoma\nLEXICON P\n<p1>:ni\n<p2>:u\n"},
            "nisoma",
            "ni-soma p1-soma",
        ),
        (
            {"a.lexd": "PATTERNS\nP(1) V P(2)\nLEXICON V\nmach\nLEXICON P(2)\n<a>:ge <b>:t\n"},
            "gemacht",
            "ge-mach-t a-mach-b",
        ),
        ({"a.foma": 'regex [c a t | d o g] "+N":0 "+Pl":e 0:n .o. e -> i;'}, "catin", "cat-in cat.N-Pl"),
        ({"a.dix": DIX}, "cities", "cit-ies city-pl"),
        ({"a.att": "0\t1\ta\tb\n1\t2\t+N\tc\n2\n"}, "bc", "bc a.N"),
    ],
)
def test_the_morphs_of_other_notations(here, files, word, expected):
    assert glosses(fstlang.load(*(here(name, text) for name, text in files.items())), word) == [expected]


_ENTRIES = st.lists(st.tuples(st.text("ab", min_size=1, max_size=2), st.sampled_from("xy")), min_size=1, max_size=3)
_EXPRESSIONS = st.recursive(
    st.sampled_from(["L", "M", 'L "+PL":"a"', 'M "+SG":""', '"+NEG":"b" L', "L M", 'L set(F = on) "+PL":"b"']),
    lambda inner: (
        st.builds(
            str.format,
            st.sampled_from(["({} | {})", "({} - {})", "({} & {})", "prefer({}, {})", "fallback({}, {})", "({} {})"]),
            inner,
            inner,
        )
        | st.builds(
            str.format,
            st.sampled_from(["capitals({})", "({} @ R)", "({})<1>", "({} forbid(F))", 'infix({}, "c", "a")', "({})?"]),
            inner,
        )
    ),
    max_leaves=4,
)


@settings(max_examples=settings().max_examples // 2)
@given(_ENTRIES, _ENTRIES, _EXPRESSIONS)
@pytest.mark.filterwarnings("ignore::fstlang.FstlangWarning")
def test_the_analyses_are_those_of_parse_and_each_has_morphs(first, second, expression):
    lexicons = "".join(
        f"lexicon {name} {{\n" + "".join(f"{form} [gloss = {gloss}]\n" for form, gloss in entries) + "}\n"
        for name, entries in (("L", first), ("M", second))
    )
    rules = 'rules R { r: "a" -> "cc" / _ "b" }\n'
    machine = fstlang.compile(f"{TAGS}flag F = on\n{lexicons}{rules}define A = {expression}")
    words = sorted({form for pair in machine.best(30) for form in (pair.lower, pair.lower.title(), pair.lower + "a")})
    assert by_kernel(machine, words) == one_by_one(machine, words)
    for word in words:
        found = machine.gloss(word)
        assert list(dict.fromkeys((g.analysis, g.weight) for g in found)) == machine.parse_weighted(word)
        assert not machine._glosser.segmented(word, machine.parse_weighted(word))[1]
        for gloss in found:
            assert gloss.segments.translate(str.maketrans("", "", "-<>")) == word
            assert gloss.segments.count("-") == gloss.gloss.count("-")
            assert not {"a", "b"} & set(gloss.gloss), "every stem has a gloss"


@pytest.mark.parametrize("name", ["kiche", "lingala"])
@pytest.mark.filterwarnings("ignore::fstlang.FstlangWarning")
def test_real_grammars(name):
    folder = data("morphologies", name)
    machine = fstlang.load(*(folder / s for s in tomllib.loads((folder / "case.toml").read_text())["sources"]))
    words = sorted({line.split("\t")[0] for line in (folder / "analyze.tsv").read_text("utf-8").splitlines()})
    assert by_kernel(machine, words) == one_by_one(machine, words)
    for word in words:
        assert not machine._glosser.segmented(word, machine.parse_weighted(word))[1]
        assert all("".join(morph.form for morph in gloss.morphs) == word for gloss in machine.gloss(word))


def test_slips_in_gloss_lines():
    [unknown] = errors_of('tags +PL\ngloss +PLL = ""\ndefine A = "a"')
    assert (unknown.message, unknown.place.text, unknown.hint) == (
        "+PLL is not a declared tag",
        "+PLL",
        "did you mean +PL?",
    )
    [twice] = errors_of('tags +PL\ngloss +PL = a\ngloss +PL = b\ndefine A = "a"')
    assert (twice.message, twice.place.line) == ("+PL is glossed twice", 3)
    assert fstlang.compile('define gloss = "a"\nmorphotactics A {\ngloss gloss\n}').parse("aa") == ["aa"]


def test_compiled_files_and_their_sources(here, monkeypatch):
    monkeypatch.setenv("FSTLANG_CACHE", "cache")
    here("a.fstl", NOUNS)
    here("b.fstl", TAGS + 'define A = "cat" "+PL":"s"')
    run("compile", "a.fstl", "-o", "a.fstc")
    run("compile", "b.fstl", "-o", "b.fstc")
    run("compile", "b.fstl", "-o", "c.fstc", "--morphs")
    fstlang.save(fstlang.load("a.fstl"), "saved.fstc")
    pickled = pickle.dumps(fstlang.load("a.fstl"))
    assert glosses(fstlang.load("b.fstc"), "cats") == ["cat-s cat-PL"]
    loaded = fstlang.load("b.fstl")
    for name in ("a.fstl", "b.fstl"):
        Path(name).unlink()
    shutil.rmtree("cache")
    done = run("parse", "a.fstc", "--format", "morphs", stdin="cats\nx\n")
    assert done.stdout == "cats\tcat+N+PL\tcat-s\tfeline-PL\nx\t+?\n"
    assert glosses(fstlang.load("a.fstc", name="Nouns"), "cat^s") == ["cat-^s feline-PL"]
    assert glosses(fstlang.load("saved.fstc"), "cats") == glosses(pickle.loads(pickled), "cats") == ["cat-s feline-PL"]
    assert glosses(fstlang.load("c.fstc"), "cats") == ["cat-s cat-PL"]
    assert "compile it again with --morphs" in run("parse", "b.fstc", "--format", "igt", "cats", status=1).stderr
    with pytest.raises(fstlang.FstlangError, match="has changed since the machine was loaded"):
        loaded.gloss("cats")
    with pytest.raises(fstlang.FstlangError, match="does not know its morphs"):
        (loaded | loaded).gloss("cats")


def test_interlinear_text_is_aligned_and_escaped():
    entries = '猫 [gloss = cat]\n ɔ̃ɔ̃ɔ̃ɔ̃ɔ̃ [gloss = o]\n a [gloss = "\\\\x{$&_%} <b>"]\n'
    machine = fstlang.compile(f'{TAGS}lexicon L {{\n{entries}}}\ndefine A = L ("+PL":"たち")?')
    text = machine.interlinear("猫 ɔ̃ɔ̃ɔ̃ɔ̃ɔ̃, (a) zz")
    above, below = str(text).split("\n")
    assert (above.split(), below.split()) == (["猫", "ɔ̃ɔ̃ɔ̃ɔ̃ɔ̃,", "(a)", "zz"], ["cat", "o", r"\x{$&_%}.b", "???"])
    for word, gloss in zip(above.split(), below.split(), strict=True):
        assert display_width(above[: above.index(word)]) == display_width(below[: below.index(gloss)])
    assert r"cat o \textbackslash{}x\{\$\&\_\%\}.b ??? \\" in text.latex()
    assert "$&amp;_" in text._repr_html_()
    assert pickle.loads(pickle.dumps(text)) == text


def test_running_text_keeps_its_capitals_and_multiwords(here):
    here("a.fstl", NOUNS.replace("    fox\n", '    fox\n    "sea cat" [gloss = catfish]\n'))
    lines = ["Cat-s      FOX-ES,  Sea Cat-s.", "feline-PL  fox-PL   catfish-PL"]
    text = "Cats FOXES, Sea Cats."
    assert run("parse", "a.fstl", "--format", "igt", text).stdout.split("\n") == [*lines, "", ""]
    assert "{Sea Cat-s.}" in run("parse", "a.fstl", "--format", "latex", stdin=text).stdout
    assert (
        run("parse", "a.fstl", "--format", "morphs", "--text", "Cats").stdout == "Cats\tcat+N+PL\tCat-s\tfeline-PL\n\n"
    )
    assert str(fstlang.load("a.fstl").interlinear(text)).split("\n") == lines
