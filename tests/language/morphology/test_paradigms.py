import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import errors_of

import fstlang

NOUNS = "form\tclass\tgloss\tweak\t+SG+PAR\ntalo\t1\thouse\nkala\t9\tfish\naika\t9\ttime\taja\nsana\t9\tword\t\t-\n"
START = """lexicon Noun from "nouns.tsv"
tags +N
tags Number = +SG +PL
tags Case   = +NOM +GEN +PAR
rules AtoO { r: "a" -> "o" / _ # }
"""
TALO = """paradigm Talo for Noun where class = 1 {
    stem weak   = stem
    stem plural = stem
    +N+SG+NOM : stem
    +N+SG+GEN : weak "n"
    +N+SG+PAR : stem "a"
    +N+PL+NOM : weak "t"
    +N+PL+PAR : plural "ja"
}
"""
KALA = "paradigm Kala like Talo for Noun where class = 9 {\n    stem plural = stem @ AtoO\n}\n"


@pytest.fixture(autouse=True)
def nouns(here):
    here("nouns.tsv", NOUNS)


def pairs(source):
    return sorted(pair[:2] for pair in fstlang.compile(source).pairs())


def forms(source, lemma):
    return {upper.removeprefix(lemma): lower for upper, lower in pairs(source) if upper.startswith(lemma + "+")}


def test_stems_are_inherited_and_columns_replace_them():
    source = START + KALA + TALO + "define Nouns = Talo | Kala"
    assert " ".join(forms(source, "talo").values()) == "talot taloja talon talo taloa"
    assert " ".join(forms(source, "aika").values()) == "ajat aikoja ajan aika aikaa"
    assert " ".join(forms(source, "sana").values()) == "sanat sanoja sanan sana"


def test_a_child_replaces_one_cell_or_leaves_a_gap():
    child = 'paradigm K like Talo for Noun where gloss = fish {\n+N+PL+NOM : -\n+GEN+N+SG : weak ("x" | "y")\n}'
    found = pairs(START + TALO + child)
    assert [lower for upper, lower in found if upper == "kala+N+SG+GEN"] == ["kalax", "kalay"]
    assert len(found) == 5


def test_a_stem_is_redefined_in_terms_of_the_inherited_one():
    child = 'paradigm K like Kala for Noun where gloss = fish { stem plural = plural "i" }'
    assert forms(START + TALO + KALA + child, "kala")["+N+PL+PAR"] == "kaloija"


def test_the_column_with_more_tags_wins(here):
    here("nouns.tsv", "form\tclass\t+PL\t+PL+NOM\ntalo\t1\t-\ttalox, taloy\n")
    assert [lower for upper, lower in pairs(START + TALO) if "+PL" in upper] == ["talox", "taloy"]


def test_a_category_is_a_class_and_never_the_default():
    assert pairs('define A = "a" Case\ntags Case = +NOM +GEN') == [("a+GEN", "a+GEN"), ("a+NOM", "a+NOM")]


def test_flags_in_a_cell_reach_beyond_it():
    source = """tags +A +B
    flag F = yes
    lexicon L { x }
    paradigm P for L {
        +A : stem "a" set(F = yes)
        +B : stem "b"
    }
    define W = P require(F)"""
    assert pairs(source) == [("x+A", "xa")]


def test_a_paradigm_may_be_for_any_machine():
    source = 'tags +A\nlexicon L {\nx\ny\n}\nparadigm P for "un"? (L - "y") { +A : "ge" stem "t" }'
    assert pairs(source) == [("unx+A", "geunxt"), ("x+A", "gext")]


RULES = """rules R { r: "a" -> "o" / _ # }
rules S { r: "k" -> "g" if soft }
define Twice(x) = x x
"""
ROWS = [("kata", "kata", "", ""), ("ak", "aka", "yes", ""), ("ak", "tk", "", "x"), ("ta", "ta", "yes", "ka")]
FORMS = st.recursive(
    st.sampled_from(["stem", "weak", "weak"]),
    lambda inner: (
        st.tuples(
            st.sampled_from(
                [
                    *('{} "n"', '"ge" {}', "({} @ R)", "({} @ S)", '({} | "x")', '({} - "kata")', '({} & .* "a")'),
                    *("({})<1>", "({})?", "reverse({})", "Twice({})", "reduplicate({})", 'infix({}, "um", .)'),
                ]
            ),
            inner,
        ).map(lambda t: t[0].format(t[1]))
        | st.tuples(st.sampled_from(["{} {}", "({} | {})"]), inner, inner).map(lambda t: t[0].format(*t[1:]))
    ),
    max_leaves=3,
).filter(lambda form: not ("@" in form and (" - " in form or " & " in form)))


@given(FORMS, FORMS)
def test_a_paradigm_gives_each_entry_what_its_cells_give_it_alone(first, second):
    entries = "".join(
        f"{up} : {low} [soft = {soft or 'no'}{weak and ', weak = '}{weak}]\n" for up, low, soft, weak in ROWS
    )
    cells = f"stem weak = stem @ S\n+A : {first}\n+B : {second}\n"
    found = pairs(f"tags +A +B\n{RULES}lexicon L {{\n{entries}}}\nparadigm P for L {{\n{cells}}}")
    expected = set()
    for upper, lower, soft, weak in ROWS:
        rules = RULES.replace('"g" if soft', '"g"' if soft else '"k"')
        stems = f'define stem = "{lower}"\ndefine weak = ' + (f'"{weak}"' if weak else "lower(stem @ S)")
        expected.update(pairs(f'{rules}{stems}\ndefine A = "{upper}+A":lower({first}) | "{upper}+B":lower({second})'))
    assert found == sorted(expected)


GRID = "Endings\n\n+N\t+SG\t+PL\n+NOM\t∅\tweak t\n+GEN\tweak n\t-\n+PAR\ta\tplural ja\n"
FROM_GRID = 'paradigm P from "grid.tsv" for Noun where class = 1 {\nstem weak = stem\nstem plural = stem\n}'


@pytest.mark.parametrize(
    "grid",
    [
        GRID,
        "\ufeff,+NOM,+GEN,+PAR\r\n+N+SG,,weak n,a\r\n+N+PL,weak t,–,plural ja\r\n",
        "case;+N+SG;+N+PL\n+NOM;stem;weak t\n+GEN;weak n;-\n+PAR;stem a;plural ja\n",
    ],
)
def test_a_grid_is_the_same_as_a_block(here, grid):
    here("grid.tsv", grid)
    assert pairs(START + FROM_GRID) == pairs(START + TALO)


def test_a_grid_may_change_some_of_its_parents_cells(here):
    here("grid.tsv", "+N\t+SG\t+PL\n+NOM\t=\tweak x, y\n")
    found = pairs(START + TALO + 'paradigm P like Talo from "grid.tsv" for Noun where class = 1')
    assert [lower for upper, lower in found if "NOM" in upper] == ["talox", "taloy", "talo"]


@pytest.mark.parametrize(
    ("old", "new", "message", "line"),
    [
        ("\tplural ja", "", "this row has 1 cell under 2 headings", 6),
        ("plural ja", "plural ja\tx", "this row has 3 cells under 2 headings", 6),
        ("weak n", "waek n", "there is no stem waek", 5),
        ("+PAR", "+PRT", "+PRT is not a tag", 6),
        ("+PL", "plural", "plural is not a tag", 3),
        ("+PAR", "+GEN", "the cell +N+SG+GEN is given twice", 6),
        ("\ta\t", "\t#NAME?\t", "what a spreadsheet leaves", 6),
    ],
)
def test_a_slip_in_a_grid_has_its_row(here, old, new, message, line):
    here("grid.tsv", GRID.replace(old, new))
    error = next(error for error in errors_of(START + FROM_GRID) if message in error.message)
    assert (error.place.source.name, error.place.line) == ("grid.tsv", line)


@pytest.mark.parametrize(
    ("text", "message", "place"),
    [
        ('paradigm P like Talo for Noun { +N : waek "n" }', "waek is not defined", "waek"),
        ("paradigm P like Tlao for Noun", "Tlao is not defined", "Tlao"),
        ("paradigm P like Noun for Noun", "Noun is not a paradigm", "Noun"),
        ("paradigm P like Q for Noun\nparadigm Q like P", "is defined in terms of itself", None),
        ("paradigm P for Noun {\n+N+SG : stem\n+SG+N : stem\n}", "the cell +SG+N is given twice", "+SG+N"),
        ("paradigm P for Noun { +N+DU : stem }", "+DU is not", "+DU"),
        ("paradigm P for Noun { N : stem }", "N is not a tag", "N"),
        ("paradigm P like Talo for Noun {\nstem a = stem\nstem a = weak\n}", "the stem a is given twice", "a"),
        ("paradigm P like Talo for Noun {\nstem a = b\nstem b = a\n}", "is defined in terms of itself", None),
        ("paradigm P { +N : stem }\ndefine A = P", "P has no `for`, so it is only a parent", "P"),
        ("paradigm P for Noun", "P has no cells", "P"),
        ("paradigm P for stem { +N : stem }", "stem is not defined", "stem"),
        ('paradigm P like Talo for Noun - "talo"', "the column weak cannot replace", 'Noun - "talo"'),
        ('paradigm P for "a" | "b" { +N : stem stem }', "needs the entries one by one", "stem stem"),
        ("tags Mood = +IND +IND", "+IND does not belong here", "+IND"),
    ],
)
def test_a_slip_is_an_error_with_its_place(text, message, place):
    error = errors_of(START + TALO + text)[0]
    assert message in error.message and place in (None, error.place.text)


@pytest.mark.parametrize(("heading", "message"), [("+SG+PRT", "+PRT is not a tag"), ("+PL+GEN", "no paradigm has")])
def test_an_irregular_form_is_never_lost(here, heading, message):
    here("nouns.tsv", NOUNS.replace("+SG+PAR", heading))
    [error, *_] = errors_of(START + TALO + KALA)
    assert message in error.message and (error.place.line, error.place.text) == (1, heading)


def test_likely_slips_get_a_warning(here):
    with pytest.warns(fstlang.FstlangWarning, match="this cell has no stem"):
        fstlang.compile(START + TALO + 'paradigm P like Talo for Noun { +N+PL+NOM : "t" }')
    here("nouns.tsv", NOUNS.replace("weak", "waek"))
    with pytest.warns(fstlang.FstlangWarning, match="the column waek replaces no stem"):
        fstlang.compile(START + TALO + KALA)


def test_a_parent_may_be_imported(here):
    here(
        "base.fstl", 'tags +SG +PL\nparadigm Base {\nstem other = stem\n+SG : stem\n+PL : other "s"\n}\ndefine A = "a"'
    )
    source = 'import "base.fstl" as b\nlexicon L { x [other = y] }\nparadigm P like b.Base for L'
    assert pairs(source) == [("x+PL", "ys"), ("x+SG", "x")]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [("ni-", "nitalo"), ("-ni / -si", "taloni talosi"), ("ge- -t", "getalot"), ("ni stem a", "nitaloa"), ("Ø", "talo")],
)
def test_a_grid_has_affixes_as_grammars_print_them(here, cell, expected):
    here("grid.tsv", f"+N\t+SG\n+NOM\t{cell}\n")
    assert " ".join(lower for _, lower in pairs(START + FROM_GRID)) == expected


def test_habits_of_spreadsheets_are_read_or_named(here):
    here("nouns.tsv", "form\tclass\t'+PL+NOM\ntalo\t1\ttalox/taloy\n")
    assert [lower for upper, lower in pairs(START + TALO) if upper.endswith("PL+NOM")] == ["talox", "taloy"]
    here("nouns.tsv", "form\tclass\t+PL\ntalo\t1\t?\n")
    assert errors_of(START + TALO)[0].message == "? is no form"
    here("nouns.tsv", "form\tclass\tPl. nom\ntalo\t1\ttalox\n")
    with pytest.warns(fstlang.FstlangWarning, match=r"did you mean \+PL\+NOM"):
        fstlang.compile(START + TALO)


def test_a_childs_cell_that_lacks_a_shared_tag_gets_a_warning():
    with pytest.warns(fstlang.FstlangWarning, match=r"does not replace \+N\+PL\+NOM"):
        fstlang.compile(START + TALO + 'paradigm P like Talo for Noun { +PL+NOM : stem "i" }')


def test_a_table_that_fails_causes_no_other_error(here):
    source = 'lexicon A from "none.tsv"\nlexicon B { b }\nrules R { r: "a" -> "b" if loan }'
    assert ["cannot read" in error.message for error in errors_of(source)] == [True]


def test_the_tools_know_which_paradigms_a_grammar_uses(here):
    rules = 'rules R { r: "t" -> "d" / # _ if class = 1 }\n'
    here("a.fstl", START + TALO + KALA + rules + "define A = Talo @ R")
    assert "no paradigm takes kala" in fstlang.explain("a.fstl", "kala+N+SG+GEN", "kalan").cause
    here("b.fstl", 'import "a.fstl"\ndefine B = (Talo | Kala) @ R')
    assert [found.kind for found in fstlang.check("b.fstl")] == ["lacking cell"]
