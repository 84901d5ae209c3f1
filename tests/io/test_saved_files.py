"""Files as spreadsheets and editors save them, and slips that once gave a traceback."""

import pytest

import fstlang
from fstlang.base.diagnostics import Report, Source
from fstlang.language.lexicon_table import read_lexicon_table
from fstlang.models.machine.paradigm_tests import read_tag_map, read_unimorph
from fstlang.models.ngram.count_table import read_counts
from fstlang.models.speller.mistake_table import read_misspellings
from fstlang.models.tagger.columns import read_columns
from fstlang.models.tagger.corpus import Columns
from tests.robustness.targets import command

NOTES = "# Exported: 2024-09-11\n# Rows: 2\n# made by hand\t\n"


def lexicon(text):
    report = Report()
    entries = read_lexicon_table(Source("t.tsv", text), report)
    report.raise_errors()
    return list(zip(entries.uppers, entries.weights or [0] * len(entries.uppers), strict=True))


@pytest.mark.parametrize(
    "text",
    [
        NOTES + "fox\t1.5\ncat\t0.25\n",
        "```tsv\nfox\t1.5\ncat\t0.25\n```\n",
        "fox\t1.5\ncat\t0.25\nTotal\t1.75\n",
        "form,weight,Remarks\nfox,1.5,checked\ncat,0.25\nTotal,1.75\n",
    ],
)
def test_what_stands_around_a_lexicon(text):
    assert lexicon(text) == [("fox", 1.5), ("cat", 0.25)]


def test_entries_that_look_like_notes_and_totals():
    assert lexicon("#\t1.0\n# 1\t2.0\ntotal\t0.5\n") == [("#", 1), ("# 1", 2), ("total", 0.5)]
    assert lexicon("# Source: a map\nParis\n#\n") == [("Paris", 0), ("#", 0)]
    assert read_counts(Source("t", "# of 3\n# 2\n")).texts == ["# of", "#"]


@pytest.mark.parametrize("cell", ["NaN", "n/a", "#DIV/0!", "１．５", "ca. 2"])
def test_a_lost_weight_is_no_surface_form(cell):
    with pytest.raises(fstlang.FstlangError, match=r"t.tsv:2:5: error: the weight .* is not a number"):
        lexicon(f"fox\t1.5\ncat\t{cell}\nox\t2.5\n")


def test_a_title_is_no_entry():
    with pytest.raises(fstlang.FstlangError, match=r"t.tsv:1:1: error: cannot tell whether this is a title"):
        lexicon("My nouns\t\n\t\ngoose\tgeese\nox\toxen\n")


def test_an_empty_table_gets_a_warning(here):
    with pytest.warns(fstlang.FstlangWarning, match="has no entries"):
        fstlang.compile(f'lexicon L from "{here("t.tsv", "")}"')


@pytest.mark.parametrize("top", [NOTES, "A report\t\n\t\n"])
def test_what_stands_above_other_tables(top):
    assert read_counts(Source("t", top + "the\t12\ncat\t3\n"))[:2] == (["the", "cat"], [12, 3])
    mistakes = read_misspellings(Source("t", top + "teh\tthe\t1,200\nkat\tcat\t3\nTotal\t\t1,203\n"))
    assert mistakes == [("teh", ["the"], 1200), ("kat", ["cat"], 3)]
    for rows in ("fox\tfoxes\tN;PL\n", "Features\tForm\tLemma\nN;PL\tfoxes\tfox\n"):
        [test] = read_unimorph(Source("t", top + rows), read_tag_map(Source("t", "PL\t+Pl\t\n")))
        assert (test.uppers, test.lowers) == (("fox+N+Pl",), ("foxes",))


def test_a_column_file_that_lost_its_empty_lines():
    with pytest.raises(fstlang.FstlangError, match=r"t:3:1: error: this file is one sentence of 60 words"):
        read_columns(Source("t", "it\tPRP\nran\tVBD\n.\t.\n" * 20), Columns(), Columns())


def test_spaces_after_lines_of_att(here):
    machine = fstlang.load(here("a.att", "0\t1\ta\tb  \n1\t2\tc\t   \n2\t3\td\te\t \n3\t \n"))
    assert machine.generate("acd") == ["b e"]


def test_padded_pairs_for_distance():
    assert command(["distance"], " cat \tcot\t\n\t\nab\t\n").stdout == "cat\tcot\t1\nab\t\t2\n"


@pytest.mark.parametrize("line", [";", " ; # a comment", ";;"])
def test_a_lone_semicolon_in_a_script(here, line):
    assert fstlang.load(here("a.foma", f"regex a;\n{line}\n")).accepts("a")


def test_a_binary_given_as_arpa(here):
    with pytest.raises(fstlang.FstlangError, match="KenLM's binary"):
        fstlang.load(here("a.lm", b"mmap lm format version 5\n\0\0"))


def test_a_padded_word_list_in_a_script(here):
    here("words.txt", "cat\nfox \n")
    with pytest.warns(fstlang.FstlangWarning, match="words.txt:2:1: warning: the space around this word"):
        assert fstlang.load(here("a.foma", "read text words.txt\n")).parse("fox ") == ["fox "]


@pytest.mark.parametrize(
    "pattern", ["a{" + "9" * 5000 + "}", "a{99999999999}", "(?a)(?u)a"], ids=["digits", "count", "flags"]
)
def test_a_pattern_that_python_refuses_in_another_way(pattern):
    with pytest.raises(fstlang.FstlangError, match="this pattern is malformed"):
        fstlang.compile(f'define A = re"{pattern}"')
