"""--omit."""

import pytest
from support import run

import fstlang

LEXC = "LEXICON Root\na # ; ! Use/MT\nb # ; ! old, Dir/LR\n%!Dir/LR # ;\n"
SOURCES = {
    "a.lexc": LEXC,
    "a.lexd": "PATTERNS\nA\nLEXICON A\na\nb # Dir/LR\n!Dir/LR\n",
    "a.foma": "regex a\n| b # Dir/LR\n| {!Dir/LR};\n",
    "script.xfst": "read lexc words.txt\n",
    "a.fstl": 'lexicon A {\na\nb // Dir/LR\n"!Dir/LR"\n}',
    "importing.fstl": 'import "a.lexc"',
    "a.dix": '<dictionary><section id="m" type="standard"><e><i>a</i></e>\n<e><i>b</i></e> <!-- Dir/LR -->\n'
    "<e><i>!Dir/LR</i></e><!-- c --></section></dictionary>",
}


@pytest.mark.parametrize("name", SOURCES)
def test_only_a_mark_in_a_comment_counts(here, name):
    here("a.lexc", LEXC), here("words.txt", LEXC), here(name, SOURCES[name])
    for omit, kept in (((), ["a", "b", "!Dir/LR"]), ("Dir/LR", ["a", "!Dir/LR"])):  # the cache tells them apart
        machine = fstlang.load(name, omit=omit, strict=True)
        assert [word for word in ("a", "b", "!Dir/LR") if machine.parse(word)] == kept


def test_rules_and_texts(here):
    here("a.twol", 'Alphabet a b\n a:b ! Dir/LR\n c:d ;\nRules\n"r" c:d <=> _ a ;\n')
    assert fstlang.load("a.twol").generate("a") == ["a", "b"]
    assert fstlang.load("a.twol", omit="Dir/LR").generate("a") == ["a"]
    assert not fstlang.compile(SOURCES["a.fstl"], omit=["Dir/LR"]).parse("b")


def test_several_marks_reach_a_compiled_file_and_lines_keep_their_places(here):
    run("compile", here("a.lexc", LEXC + "c # ;\n"), "--omit", "Dir/LR", "--omit", "Use/MT", "-o", "a.fstc")
    assert run("parse", "a.fstc", "a", "b", "c").stdout == "a\t+?\nb\t+?\nc\tc\n"
    assert "b has no analysis" in str(fstlang.explain("a.fstc", "b"))
    assert "a.lexc:5" in str(fstlang.explain("a.fstc", "c"))
    with pytest.warns(fstlang.FstlangWarning, match="compiled already"):
        fstlang.load("a.fstc", omit="Dir/RL")


def test_a_mark_that_does_nothing_is_reported(here):
    with pytest.warns(fstlang.FstlangWarning, match="no comment holds Dir/RL"):
        fstlang.load(here("a.lexc", LEXC), omit="Dir/RL")
    with pytest.raises(fstlang.FstlangError, match="the mark to omit is empty"):
        fstlang.load("a.lexc", omit="")
    with pytest.raises(TypeError, match="omit must be a string"):
        fstlang.load("a.lexc", omit=1)
