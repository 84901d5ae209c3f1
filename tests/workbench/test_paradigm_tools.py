"""`explain` and `check` on attributes, paradigms, rules with conditions and guessers."""

import pytest

from fstlang.apps.repl.lines import statements
from fstlang.base.diagnostics import FstlangError
from fstlang.base.settings import DEFAULT_SETTINGS
from fstlang.editing.scratchpad import Scratchpad
from fstlang.loading.explaining import explainable
from fstlang.loading.session import Session
from fstlang.models.checking import check
from fstlang.models.explaining import explain, explain_with

TABLE = """form	class	grade	weak	+SG+PAR	only
talo	1
kala	9
aika	9		aja
sana	9			-
vika	9	D
mies	1			miestä
öylä	9				parse
"""
GRAMMAR = """tags +N
tags Number = +SG +PL
tags Case = +NOM +GEN +PAR
lexicon Noun from "nouns.tsv"
rules AtoO { round: [aä] -> [oö] / _ # }
rules Weaken { weaken: "k" -> "" / _ "a" # if grade = D }
paradigm Base {
    stem weak = stem @ Weaken
    stem plural = stem
    +N+SG+NOM : stem
    +N+SG+GEN : weak "^n"
    +N+SG+PAR : stem "^a"
    +N+PL+NOM : weak "^t"
    +N+PL+GEN : -
    +N+PL+PAR : plural "^ja"
}
paradigm Talo like Base for Noun where class = 1
paradigm Kala like Base for Noun where class = 9 {
    stem plural = stem @ AtoO
}
rules Seams { seam: "^" -> "" }
define Nouns = (Talo | Kala) @ Seams
"""
GUESSER = "define Analyser = fallback(Nouns, guess(Nouns, Noun))\n"


@pytest.fixture
def built(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def build(grammar=GRAMMAR, table=TABLE, session=None):
        (tmp_path / "nouns.tsv").write_text(table)
        (tmp_path / "g.fstl").write_text(grammar)
        return (session or Session()).build_files([(tmp_path / "g.fstl").relative_to(tmp_path)])

    return build


def steps(explanation):
    return [f"{step.name} {step.place}" for step in explanation.derivations[0].steps if step.name != "seam"]


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("taloja", ["Noun, class = 1 nouns.tsv:2", "Talo, stem plural g.fstl:15"]),
        ("kaloja", ["Noun, class = 9 nouns.tsv:3", "round g.fstl:5", "Kala, stem plural g.fstl:15"]),
        ("ajan", ["Noun, class = 9, column weak nouns.tsv:4", "Kala, stem weak g.fstl:11"]),
        ("miestä", ["Noun, class = 1, column +SG+PAR nouns.tsv:7", "Talo g.fstl:12"]),
        (
            "vian",
            ["Noun, class = 9, grade = D nouns.tsv:6", "weaken, if grade = D g.fstl:6", "Kala, stem weak g.fstl:11"],
        ),
    ],
)
def test_a_derivation_names_the_row_paradigm_cell_and_stem(built, word, expected):
    assert steps(explain(built(), word)) == expected


def test_a_guessed_stem_is_named(built):
    assert steps(explain(built(GRAMMAR + GUESSER), "paloja"))[0].startswith("a guessed stem")


CAUSES = {
    "aikan": "aika (nouns.tsv:4) has aja in the column weak, so aika+N+SG+GEN comes out as ajan",
    "miesa": "mies (nouns.tsv:7) has miestä in the column +SG+PAR, so mies+N+SG+PAR comes out as miestä",
    "sanaa": "sana (nouns.tsv:5) has a gap in the column +SG+PAR, so sana+N+SG+PAR has no form",
    "talo+N+PL+GEN": "talo (nouns.tsv:2), with class = 1, follows Talo (g.fstl:17), which has a gap at +N+PL+GEN "
    "(g.fstl:14)",
    "kalaja": "kala (nouns.tsv:3), with class = 9, follows Kala (g.fstl:18), so kala+N+PL+PAR comes out as kaloja; "
    "kalaja would need class = 1, as in Talo (g.fstl:17)",
    "kalon": "kala+N+SG+GEN comes out as kalan, by the cell +N+SG+GEN (Kala, stem weak, g.fstl:11)",
    "vikan": "the rule weaken (g.fstl:6) applies if grade = D, so vika+N+SG+GEN comes out as vian",
    "hian": "the rule weaken (g.fstl:6) applies only if grade = D, so hika+N+SG+GEN comes out as hikan",
    "öylä+N+SG+NOM": "the entry at nouns.tsv:8 has only = parse, so it is never generated",
    "kivit": "no paradigm takes kivi (nouns.tsv:10), which has class = 7; kivit would need class = 1, as in Talo "
    "(g.fstl:17)",
    "blorfn": "there is no stem blorf in Noun (nouns.tsv:1)",
}


@pytest.mark.parametrize("fillers", [0, 500])
def test_causes_also_in_a_large_table_and_from_the_cache(built, tmp_path, fillers):
    more = "".join(f"ka{''.join('lmnprstuvy'[int(d)] for d in f'{at:03}')}a\t9\n" for at in range(fillers))
    built(table=f"{TABLE}hika\t9\nkivi\t7\n{more}")
    for _ in range(2):
        structure = explainable([(tmp_path / "g.fstl").relative_to(tmp_path)], None, DEFAULT_SETTINGS)
    assert {text: explain_with(structure, text).cause for text in CAUSES} == CAUSES


@pytest.mark.parametrize(
    ("form", "word"),
    [
        ('infix(weak, "um", [bs])', "sumal"),
        ('interdigitate(weak, "_i__")', "sial"),
        ('reduplicate(weak, "-")', "sal-sal"),
    ],
)
def test_a_column_is_found_behind_a_function(built, form, word):
    paradigm = f"paradigm P for L {{\nstem weak = stem\n+A : {form}\n}}"
    build = built(f'tags +A\nlexicon L {{\nsal [weak = bar]\n}}\n{paradigm}\ndefine Main = P - "x"')
    assert explain(build, word).cause.startswith("sal (g.fstl:3) has bar in the column weak, so sal+A comes out as b")


def messages(build):
    return [f"{found.place.source.name}:{found.place.line} {found.message}" for found in check(build)]


@pytest.mark.parametrize("more", ["", GUESSER])
def test_copies_and_homonyms_raise_no_alarm(built, more):
    assert messages(built(GRAMMAR + more, TABLE + "kala\t1\nvika\t9\n")) == []


@pytest.mark.parametrize(
    ("old", "new", "rows", "expected"),
    [
        ("", "", "kala\t9\n", ["nouns.tsv:9 this entry is listed twice"]),
        ("", "", "kivi\t7\n", ["nouns.tsv:9 no paradigm takes kivi, which has class = 7"]),
        ("", "", "a\t\nb\t\nc\t\nd\t\n", ["nouns.tsv:9 no paradigm takes 4 entries with no class: a, b, c, …"]),
        ("(Talo | Kala)", "(Talo | Kala | (Noun where class = 7))", "kivi\t7\n", []),
        ("+N+PL+GEN : -", "", "", ["g.fstl:17 Talo, Kala lack the cell +N+PL+GEN"]),
        ("stem plural = stem @", "stem plurale = stem @", "", ["g.fstl:19 no cell uses the stem plurale"]),
        ("rules Seams", "paradigm Spare { +N : stem }\nrules Seams", "", ["g.fstl:21 nothing uses Spare"]),
        ("(Talo | Kala)", "Talo", "", ["g.fstl:18 nothing uses Kala", "g.fstl:6 this line of weaken never applies"]),
        ('"k" -> ""', '"q" -> ""', "", ["g.fstl:6 the rule weaken never applies"]),
        (
            "stem @ AtoO",
            "stem @ AtoO\nstem stem = stem @ .* [aä]",
            "ovi\t9\n",
            ["nouns.tsv:9 Kala takes ovi, and gives it no word"],
        ),
        ("@ Seams", '@ Seams @ ~(.* "ja")', "", ["g.fstl:15 this cell yields no word"]),
    ],
)
def test_findings(built, old, new, rows, expected):
    assert sorted(messages(built(GRAMMAR.replace(old, new), TABLE + rows))) == sorted(expected)


def test_an_edit_leaves_the_other_paradigm_as_it_was_compiled(built):
    def machines(build):
        return [build.compiler.relation(build.module.scope[name]) for name in ("Talo", "Kala")]

    session = Session()
    talo, kala = machines(built(session=session))
    for grammar, table in (
        (GRAMMAR, TABLE.replace("kala", "pala\t9\nkala")),
        ("\n" + GRAMMAR.replace("[oö]", "[uy]"), TABLE),
    ):
        new_talo, new_kala = machines(built(grammar, table, session))
        assert (new_talo is talo, new_kala is kala) == (True, False)


def test_a_session_reads_a_table_again_only_when_that_matters(built):
    def lemmas(grammar=GRAMMAR, table=TABLE):
        return built(grammar, table, session).module.scope["Noun"].body.uppers

    session = Session()
    first = lemmas()
    assert lemmas(GRAMMAR.replace("^ja", "^ia")) is first
    assert lemmas(table=TABLE.replace("talo", "valo"))[0] == "valo"
    with pytest.raises(FstlangError, match=r"nouns\.tsv:3:6: error: class cannot be 9"):
        lemmas(GRAMMAR.replace('.tsv"', '.tsv" { class in 1 }'), TABLE.replace("talo", "valo"))


def test_pictures_of_a_paradigm_and_of_a_choice_of_them(built):
    def arrows(name):
        table, states, caption = build.compiler.model(build.module.scope[name]).diagram
        arcs = ((state, arc) for state in range(table.states) for arc in table.leaving(state))
        return {(states[state], table.symbol(arc[0]), states[arc[2]]) for state, arc in arcs} | {caption}

    build = built()
    own = {
        ("", "Noun where class = 9", "stem"),
        ("stem", "stem @ AtoO", "plural"),
        ("plural", "+N+PL+PAR:^ja", "the word"),
    }
    assert own <= arrows("Kala")
    assert {("", "Noun where class = 1", "Talo"), ("Talo", "+N+SG+GEN:^n (weak)", "the word"), "then Seams"} <= arrows(
        "Nouns"
    )


def test_paradigms_can_be_typed_one_by_one(built):
    built()
    pad = Scratchpad("<repl>")
    chosen = [pad.declare(text, stay=True) for text in statements(GRAMMAR.splitlines())]
    assert [name for names in chosen for name in names] == ["Noun", "AtoO", "Weaken", "Talo", "Kala", "Seams", "Nouns"]
    pad.declare("tags Number = +PL +SG")
    pad.declare('paradigm Base {\nstem weak = stem\n+N+SG+PAR : stem\n+N+PL+NOM : weak "^d"\n}')
    assert (pad.model.parser.texts("talod", 9), pad.model.categories["Number"]) == (["talo+N+PL+NOM"], ("+PL", "+SG"))
