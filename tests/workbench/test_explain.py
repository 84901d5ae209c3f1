import json
import warnings
from pathlib import Path

import pytest
from support import data, run
from workbench.generated import tied_by_flags

from fstlang.base.diagnostics import Source
from fstlang.loading.building import build_files, build_text
from fstlang.models.explaining import explain
from fstlang.workbench.explain import diagnosis

SOURCE = """tags +N +SG +PL +NEG
flag Count = yes
lexicon Noun {
    cat
    fox
    goose
    quiz
}
lexicon Irregular { goose+N+PL : geese }
morphotactics Regular {
    (Noun set(Count = yes) | "rice") "+N":"" ("+SG":"" | "+PL":"^s" require(Count))
}
rules Spelling {
    insertion: "" -> "e" / [xz] "^" _ "s"
    boundary:  "^" -> ""
}
define NoZes = ~(.* "zes")
define Words = prefer(Irregular, Regular @ Spelling @ NoZes)
"""


@pytest.fixture(scope="module")
def build():
    return build_text(Source("a.fstl", SOURCE))


def steps_of(explanation):
    return [(s["name"], s["place"], s["before"], s["after"]) for s in explanation.as_json()["derivations"][0]["steps"]]


def test_a_derivation_names_each_entry_and_each_change(build):
    expected = [
        ("Noun", "a.fstl:5", "fox", "fox"),
        ("Regular", "a.fstl:11", "+N", ""),
        ("Regular", "a.fstl:11", "+PL", "^s"),
        ("insertion", "a.fstl:14", "fox^s", "fox^es"),
        ("boundary", "a.fstl:15", "fox^es", "foxes"),
    ]
    for arguments in (["foxes"], ["fox+N+PL"], ["fox+N+PL", "foxes"], ["foxes", "fox+N+PL"]):
        explanation = explain(build, *arguments)
        assert (explanation.accepted, steps_of(explanation)) == (True, expected)
    assert "fox^[]s → fox^[e]s" in str(explanation)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["foxs"], "the rule insertion (a.fstl:14) applies, so fox+N+PL comes out as foxes"),
        (["cates"], "the rule insertion (a.fstl:14) does not apply to cat^s, so cat+N+PL comes out as cats"),
        (["blorfs"], "there is no stem blorf in Noun (a.fstl:3)"),
        (["rices"], "the flag require(Count) in Regular (a.fstl:11) fails: Count is not set"),
        (["gooses"], "Words (a.fstl:18) prefers geese to goose+N+PL : gooses"),
        (["catss"], "^s (Regular, a.fstl:11) cannot follow"),
        (["quiz+N+PL"], "NoZes (a.fstl:17) does not let through quizes"),
        (["rice+N+PL"], "the flag require(Count)"),
        (["cat+N"], "the word cannot end after +N"),
        (["cat+N+SG+PL"], "+PL (Regular, a.fstl:11) cannot follow +SG"),
        (["goose+PL+N"], "+PL cannot follow goose; what can follow is +N"),
        (["cat+N+Pl"], "the grammar has no tag +Pl; did you mean +PL?"),
        (["fox+N+PL", "foxs"], "the rule insertion (a.fstl:14) applies"),
        (["cat+N+PL", "dogs"], "its entries give cats"),
    ],
)
def test_a_rejection_names_its_cause(build, arguments, cause):
    explanation = explain(build, *arguments)
    assert not explanation.accepted
    assert explanation.cause.startswith(cause), explanation.cause


def test_tags_that_share_an_entry_and_woven_stems():
    source = "tags +N +PL\nlexicon Root { kb }\nlexicon Shape { +N+PL : _u_ }\ndefine A = interdigitate(Root, Shape)"
    build = build_text(Source("a.fstl", source))
    assert [step[0] for step in steps_of(explain(build, "kub"))] == ["Root", "Shape", "interdigitate"]
    assert explain(build, "kb+N").cause == "it cannot end after kb+N; what can follow is +PL"
    assert explain(build, "kb+PL+N").cause == "+PL cannot follow kb; what can follow is +N"


def test_rules_alone_are_run_downwards(build):
    explanation = explain(build_text(Source("a.fstl", SOURCE), "Spelling"), "fox^s")
    assert [step[0] for step in steps_of(explanation)] == ["insertion", "boundary"]


def test_users_text_stays_text_in_html():
    html = explain(build_text(Source("<i>.fstl", 'rules R { r: "a" -> "<b>&" }')), "a<script>").html()
    assert "&lt;b&gt;&amp;" in html
    assert not any(tag in html for tag in ("<b>", "<script>", "<i>"))


def test_a_sentence():
    source = 'grammar G {\n S -> N[n=?n] V[n=?n]\n N[n=sg] -> "it"\n V[n=sg] -> "runs"\n V[n=pl] -> "run"\n}'
    build = build_text(Source("g.fstl", source))
    assert [step[1] for step in steps_of(explain(build, "it runs"))] == ["g.fstl:2", "g.fstl:3", "g.fstl:4"]
    assert all(word in explain(build, "it run").cause for word in ("sg", "pl"))


LEXC = "Multichar_Symbols +Pl %{A%}\nLEXICON Root\nev N ;\nat N ;\nLEXICON N\n# ;\n+Pl:l%{A%}r # ;\n"
TWOL = 'Alphabet a e l r t v %{A%}:a %{A%}:e ;\nRules\n"Front"\n%{A%}:e <=> e ?* _ ;\n'


def test_lexc_and_twolc_through_a_compiled_file(here):
    run("compile", here("a.lexc", LEXC), here("a.twol", TWOL), "-o", "a.fstc")
    for model in ("a.fstc", "a.fstc", "a.lexc,a.twol"):
        found = json.loads(run("explain", model, "evlar", "--format", "json").stdout)
        assert found["cause"] == "ev+Pl comes out as evler; evlar would break the rule Front (a.twol:3)"
        assert [step["place"] for step in found["derivations"][0]["steps"]] == ["a.lexc:3", "a.lexc:7", "a.twol:3"]
    assert "Front" in run("explain", "a.lexc", "a.twol", "evler").stdout
    assert run("check", "a.lexc", "a.twol").stdout == "nothing found\n"
    here("a.twol", TWOL + "\n")
    assert "name the sources" in run("explain", "a.fstc", "evlar", status=1).stderr


def test_foma_and_lexd(here):
    here("a.lexc", LEXC)
    script = here(
        "a.foma",
        'read lexc a.lexc\ndefine L\ndefine Front "{A}" -> e || e ?* _ ;\n'
        'define Back "{A}" -> a;\nregex L .o. Front .o. Back;',
    )
    assert [step[:2] for step in steps_of(explain(build_files([Path(script)]), "atlar"))] == [
        ("Root", "a.lexc:4"),
        ("N", "a.lexc:7"),
        ("Back", "a.foma:4"),
    ]
    build = build_files([Path(here("a.lexd", "PATTERNS\nStem Number\nLEXICON Stem\nev\nLEXICON Number\n<pl>:ler\n"))])
    assert [step[:2] for step in steps_of(explain(build, "evler"))] == [("Stem", "a.lexd:4"), ("Number", "a.lexd:6")]


def test_a_failing_test_prints_the_explanation(here):
    report = run("test", here("a.fstl", SOURCE + "test Words { fox+N+PL <-> foxs }"), status=1).stdout
    assert "because the rule insertion (a.fstl:14) applies" in report


@pytest.mark.parametrize("case", ["kazakh", "kiche", "lingala"])
def test_real_derivations_lead_from_the_analysis_to_the_word(case):
    folder = data("morphologies", case)
    sources = sorted(folder.glob("*.lex?")) + sorted(folder.glob("*.twol"), key=lambda path: len(path.name))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        build = build_files(sources)
    rows = [line.split("\t") for line in (folder / "analyze.tsv").read_text("utf-8").splitlines()]
    for word, analysis in [row for row in rows if row[1] != "+?"][::400][:8]:
        steps = explain(build, analysis, word, side="upper").derivations[0].steps
        assert "".join("".join(step.before) for step in steps if step.kind == "entry") == analysis
        form = "".join("".join(step.after) for step in steps if step.kind == "entry")
        for step in (step for step in steps if step.kind == "rule"):
            assert "".join(step.before) == form
            form = "".join(step.after)
        assert form == word
    for word in [row[0] for row in rows if row[1] == "+?"][::70]:
        assert not explain(build, word, side="lower").accepted


NOUNS = """tags +PL +SG
lexicon Noun {
    cat
    fox
    city
}
rules Spell {
    y: "y" -> "ie" / _ "^s"
    e: "" -> "e" / "x^" _ "s"
    b: "^" -> ""
}
define W = Noun ("+SG":"" | "+PL":"^s") @ Spell
"""
CLASSES = """tags +PL
symbols {1} {2}
lexicon Noun {
    cat : cat{1}
    ox : ox{2}
}
define A = (Noun @ .* "{1}":"") "+PL":"s" | (Noun @ .* "{2}":"") "+PL":"en"
"""
TWO_LEVEL = """tags +PL
twolevel S {
    pairs "^":""
    e: "":"e" <=> "x" _ "^":. "s" #
    no: "x":"x" /<= "z" _
}
define W = ("fox" | "zx") "+PL":"^s" @ S
"""
FOXES = "the rule e (a.fstl:9) applies, so fox+PL comes out as foxes"


@pytest.mark.parametrize(
    ("source", "text", "cause"),
    [
        (NOUNS, "ladies", "there is no stem lady in Noun (a.fstl:2)"),
        (NOUNS, "Cats", "small and capital letters differ; the grammar has cats"),
        (NOUNS, "ca\u200cts", "it holds U+200C ZERO WIDTH NON-JOINER, which cannot be seen; the grammar has cats"),
        ("lexicon L { ge\u200cese }", "geese", "L lists ge⟨U+200C⟩ese (a.fstl:1), but not geese"),
        (NOUNS + "define A = capitals(W)", "FOXS", FOXES),
        (NOUNS + "define A = capitals(W)", "Ladies", "there is no stem lady in Noun (a.fstl:2)"),
        (NOUNS + "define A = invert(W)", "foxs", FOXES),
        (NOUNS + "define A = invert(W)", "dog+PL", "there is no stem dog in Noun (a.fstl:2)"),
        (NOUNS + "define A = lower(W)", "foxs", "the rule e (a.fstl:9) turns fox^s into fox^es"),
        (NOUNS + 'define A = (Noun - "cat") "s"', "cats", '(Noun - "cat") (a.fstl:13) leaves out cat'),
        (
            NOUNS + 'define A = (Noun & .* "x") "es"',
            "doges",
            'there is no stem dog in Noun (a.fstl:2); and (Noun & .* "x") (a.fstl:13) leaves out dog',
        ),
        (
            NOUNS + 'define A = "un"? prefer("fox+PL":"foxen", W) "!"?',
            "unfoxes!",
            "A (a.fstl:13) prefers foxen to fox+PL : foxes",
        ),
        (
            NOUNS + 'lexicon Verb { sing }\ndefine A = W | Verb "ing"',
            "sings",
            "sing is listed in Verb (a.fstl:13), but not in Noun (a.fstl:2)",
        ),
        (
            'lexicon L { goose : geese }\ndefine A = L "+PL":"s"',
            "gooses",
            "L lists goose : geese (a.fstl:1), but not goose",
        ),
        (CLASSES, "cowen", "there is no stem cow in Noun (a.fstl:3)"),
        (CLASSES, "oxs", '.* "{1}":"" (a.fstl:7) does not let through ox{2}'),
        (TWO_LEVEL, "foxs", "fox+PL comes out as foxes; foxs would break the rule e (a.fstl:4)"),
        (
            TWO_LEVEL,
            "zx+PL",
            "no surface form of zx^s satisfies all two-level rules: zxes breaks the rule no (a.fstl:5)",
        ),
        ('define A = infix("sulat", "um", [^aeiou]*)', "sumalat", "a cannot follow sum; what can follow is u"),
        (
            tied_by_flags(40),
            "p1-p39-cat-s1",
            "the flag forbid(F39) in Suffixes (a.fstl:46) fails: F39 is y, from a.fstl:45",
        ),
    ],
    ids=range(20),
)
def test_a_cause_is_found_behind_each_operation(source, text, cause):
    assert explain(build_text(Source("a.fstl", source)), text).cause == cause


def test_the_verdict_is_that_of_lookup():
    build = build_text(Source("a.fstl", NOUNS + "define A = capitals(W)"))
    assert steps_of(explain(build, "FOXES"))[-1] == ("capitals", "a.fstl:13", "foxes", "FOXES")
    assert explain(build, "cat+PL", "Cats").verdict == "cat+PL <-> Cats holds in parsing only"
    assert not explain(build, "Cat+PL").accepted
    assert "read as cats" in explain(build, " ca\u200bts").notes[0]
    assert "U+0430 CYRILLIC SMALL LETTER A" in explain(build, "c\u0430ts").notes[0]


@pytest.mark.parametrize(
    ("setting", "word", "cause"),
    [
        ("", "foxes", "the rule E (a.foma:4) does not apply to fox@P.N.y@@R.N.y@^s, so fox+PL comes out as foxs"),
        ("", "boxs", "the flag @R.N.y@ in N (a.lexc:6) fails: N is not set"),
        ("", "dogs", "there is no stem dog in Root (a.lexc:2)"),
        ("set flag-is-epsilon ON", "foxs", "the rule E (a.foma:4) applies, so fox+PL comes out as foxes"),
    ],
)
def test_the_rules_of_a_script_see_flags(here, setting, word, cause):
    stems = "Multichar_Symbols +PL @P.N.y@ @R.N.y@\nLEXICON Root\nfox@P.N.y@ N ;\nbox N ;\n"
    here("a.lexc", stems + "LEXICON N\n@R.N.y@+PL:@R.N.y@^s # ;\n")
    rules = "define E [..] -> e || x %^ _ s;\nregex L .o. E .o. %^ -> 0;"
    assert (
        explain(build_files([Path(here("a.foma", f"{setting}\nread lexc a.lexc\ndefine L\n{rules}"))]), word).cause
        == cause
    )


def test_a_rule_is_found_among_the_nearest_words_where_the_relaxed_grammar_is_too_large(build, monkeypatch):
    monkeypatch.setattr(diagnosis, "BUDGET_FOR_RULES", 0)
    assert explain(build, "foxs").cause == "the rule insertion (a.fstl:14) applies, so fox+N+PL comes out as foxes"


def test_a_stem_that_is_listed_with_a_digraph_is_not_blamed(here):
    here(
        "m.lexc", "Multichar_Symbols +Ins %> %{V%} cs\nLEXICON Root\nsor N ;\nkulcs N ;\nLEXICON N\n+Ins:%>%{V%}al # ;"
    )
    rules = '"V" %{V%}:cs <=> cs: %>: _ ;\n"digr" cs:c <=> _ %>: %{V%}: ;'
    here("m.twolc", f"Alphabet k u l c s a cs %>:0 %{{V%}}:v ;\nRules\n{rules}")
    cause = explain(build_files([Path("m.lexc"), Path("m.twolc")]), "kulcsval").cause
    assert cause.endswith("kulcsval would break the rules V (m.twolc:3) and digr (m.twolc:4)")


def test_a_stem_that_is_listed_with_another_split_is_not_blamed(here):
    here("m.lexc", "Multichar_Symbols +Ins cs\nLEXICON Root\nsor N ;\nkulc0s N ;\nLEXICON N\n+Ins:al # ;")
    here("m.twolc", 'Alphabet k u l c s a cs l:0 s:z ;\nRules\n"a" s:z <=> c _ ;\n"b" l:0 <=> s: a _ ;')
    assert "Root" not in explain(build_files([Path("m.lexc"), Path("m.twolc")]), "kulcsal").cause


@pytest.mark.parametrize(
    ("analysis", "cause"),
    [
        ("Sup+nagy+Adj", "it cannot end after Sup+nagy+Adj; what can follow is +Comp"),
        ("Sub+nagy+Adj+Comp", "the grammar has no tag Sub+; did you mean Sup+?"),
        ("Sup+nagy+Ajd", "the grammar has no tag +Ajd; did you mean +Adj?"),
        ("Sup+nagy+Adjx", "the grammar has no tag +Adjx; did you mean +Adj?"),
    ],
)
def test_the_sign_of_a_prefix_tag_begins_no_other_tag(analysis, cause):
    source = 'tags Sup+ +Adj +Comp\ndefine W = "Sup+":"leg" "nagy" "+Adj+Comp":"obb"'
    assert explain(build_text(Source("q.fstl", source)), analysis).cause == cause


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ('W - "igazság"', "leaves out igazság"),
        ('W @ ~"igazság"', "does not let through igazság"),
        ('prefer("igazság":"X", W)', "prefers X to igazság"),
        ('W & ("igazság" | "szépság")', ""),
        ('W @ ("igazság" | "szépság")', ""),
    ],
)
def test_a_listed_word_is_its_text(expression, cause):
    source = f'symbols zs\ndefine W = ("igaz" | "szép") "ság"\ndefine A = {expression}'
    found = explain(build_text(Source("z.fstl", source)), "igazság", side="lower")
    assert found.accepted != bool(cause) and cause in found.cause and found.derivations[0].steps


@pytest.mark.parametrize(
    ("rule", "shown"),
    [
        ('rules R { r: "k" -> "" / _ "k" }', "a[k]ka → a[]ka"),
        ('rules R { r: "k" -> "" / "k" _ }', "ak[k]a → ak[]a"),
        ('twolevel R { r: "k":"" <=> _ "k":. }', "a[k]ka → a[]ka"),
        ('twolevel R { r: "k":"" <=> "k":. _ }', "ak[k]a → ak[]a"),
    ],
)
def test_the_letter_that_a_rule_changed_is_marked(rule, shown):
    build = build_text(Source("a.fstl", f"lexicon L {{ akka }}\n{rule}\ndefine A = L @ R"))
    assert shown in str(explain(build, "aka"))
