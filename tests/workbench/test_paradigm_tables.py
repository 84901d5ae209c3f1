"""How `paradigm` lays a lemma's forms out."""

import json

from support import run

import fstlang

NOUNS = """tags +N +KIN +HAN
tags Number = +SG +PL
tags Case = +NOM +GEN +ABL
define Noun = "x" "+N":"" ("+SG":"" | "+PL":"ppppppp") ("+NOM":"" | "+GEN":"g" | "+ABL":"a") - "x+N+PL+GEN":"xpppppppg"
"""
CLITICS = NOUNS + 'define A = Noun ("+KIN":"k")? ("+HAN":"h")?'
GRID = [["x+N", "+SG", "+PL"], ["+NOM", "x", "xppppppp"], ["+GEN", "xg", "—"], ["+ABL", "xa", "xpppppppa"]]


def test_declared_order_gaps_and_clitics():
    found = fstlang.compile(CLITICS).paradigm("x")
    assert found.tables()[0] == GRID
    assert [grid.title for grid in found.grids] == ["x+N", "x+N+HAN", "x+N+KIN", "x+N+KIN+HAN"]
    assert list(found.forms)[:4] == ["x+N+SG+NOM", "x+N+SG+GEN", "x+N+SG+ABL", "x+N+PL+NOM"]
    assert sorted(form for grid in found.grids for row in grid.cells for cell in row for form in cell) == sorted(
        form for forms in found.forms.values() for form in forms
    )


def test_a_limit_keeps_the_bare_forms_and_claims_no_gap():
    found = fstlang.compile(CLITICS).paradigm("x", limit=10)
    assert not found.is_complete
    assert found.tables()[0] == [[cell.replace("—", "…") for cell in row] for row in GRID]


def test_tags_after_the_lemma_leave_no_gaps():
    assert fstlang.compile(NOUNS).paradigm("x+N+SG").tables() == [
        [["x+N+SG", ""], ["+NOM", "x"], ["+GEN", "xg"], ["+ABL", "xa"]]
    ]


def test_further_categories_and_forms_outside_the_grid():
    finite = '("+PRS":"" | "+PST":"d") ("+1":"m" | "+2":"s" | "+3":"") ("+SG":"" | "+PL":"p")'
    verbs = f'define A = "x" "+V":"" ("+INF":"i" | {finite})'
    declared = "tags +V +INF\ntags Tense = +PST +PRS\ntags Person = +1 +2 +3\ntags Number = +SG +PL\n"
    found = fstlang.compile(declared + verbs).paradigm("x")
    assert [(grid.title, grid.rows, grid.columns) for grid in found.grids] == [
        ("", ("x+V+INF",), ("",)),
        ("x+V+PST", ("+1", "+2", "+3"), ("+SG", "+PL")),
        ("x+V+PRS", ("+1", "+2", "+3"), ("+SG", "+PL")),
    ]
    found = fstlang.compile("tags +V +INF +PRS +PST +1 +2 +3 +SG +PL\n" + verbs).paradigm("x")
    assert [grid.title for grid in found.grids] == ["", "x+V+PRS", "x+V+PST"]
    assert found.grids[1].cells[0] == (("xmp",), ("xm",))


def test_formats_from_a_compiled_file(here):
    here("a.fstl", NOUNS + 'define A = Noun "":"<&_"')
    run("compile", "a.fstl", "-o", "a.fstc")
    html, latex, facts = (run("paradigm", "a.fstc", "x", "--format", name).stdout for name in ("html", "latex", "json"))
    assert '<tr><th dir="auto">+GEN</th><td dir="auto">xg&lt;&amp;_</td><td dir="auto">—</td></tr>' in html
    assert "x+N & +SG & +PL \\\\\n\\hline\n+NOM & x\\textless{}\\&\\_ & " in latex
    assert json.loads(facts)["grids"][0]["rows"] == ["+NOM", "+GEN", "+ABL"]
