"""Lexicons with attributes, and grids, as people and programs save them."""

import pytest

import fstlang


def words(folder, table, source):
    (folder / "t.tsv").write_text(table, "utf-8")
    (folder / "g.fstl").write_text(source, "utf-8")
    return sorted(pair.lower for pair in fstlang.load(folder / "g.fstl").pairs())


@pytest.mark.parametrize("block", ["", "{ form = form  class = class }", r'{ class = class re"\d+" }'])
@pytest.mark.parametrize(("one", "ten"), [("1.0", "10.0"), ("1E+00", "1.0E+01")])
def test_whole_numbers_with_a_point_or_an_exponent(tmp_path, block, one, ten):
    table = f"form\tclass\nja\t\ntalo\t{one}\nkylä\t{ten}\n"
    assert words(tmp_path, table, f'lexicon N from "t.tsv" {block}\ndefine A = N where class = 10') == ["kylä"]


def test_subclasses_keep_their_points(tmp_path):
    table = "form\tclass\ntalo\t1.0\nkylä\t1.1\n"
    assert words(tmp_path, table, 'lexicon N from "t.tsv"\ndefine A = N where class = 1.0') == ["talo"]


@pytest.mark.parametrize("value", ["Noun", "noun.", "ｎｏｕｎ"])
def test_a_value_that_only_looks_like_the_one_chosen(tmp_path, value):
    table = f"form\tpos\ntalo\tnoun\nkylä\t{value}\n"
    with pytest.warns(fstlang.FstlangWarning, match=f"t.tsv:3:6: warning: {value} is not noun"):
        assert words(tmp_path, table, 'lexicon N from "t.tsv"\ndefine A = N where pos = noun') == ["talo"]


def test_a_grid_with_remarks(tmp_path):
    table = "\t+SG\t+PL\tRemarks\n+NOM\t∅\tt\tsee above\n+GEN\tn\tjen\n"
    source = 'tags +SG +PL +NOM +GEN\nlexicon N { talo }\nparadigm P from "t.tsv" for N'
    assert words(tmp_path, table, source) == ["talo", "talojen", "talon", "talot"]
