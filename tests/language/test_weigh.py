"""`weigh`."""

from math import log

import pytest
from support import errors_of

import fstlang

WORDS = """tags +N +V +SG +PL +PAST +3SG
lexicon Words {
    saw+N+SG:saw
    saw+V:saw
    see+V+PAST:saw
    saw+N+PL:saws
    saw+V+3SG:saws
    fly+N+PL:flies
    fly+V+3SG:flies
    eat+V+3SG:eats
    cat+N+PL:cats
    leaf+N+PL:leaves
    leave+V+3SG:leaves
}
"""
SOURCE = WORDS + 'define W = weigh(Words, "data.txt")'


def test_weights_are_smoothed_relative_frequencies_and_no_pair_is_lost(here):
    here("data.txt", "\ufeffsee+V+PAST,6\r\nsaw+N+SG,2\r\nunknown+N,5\r\n")
    with pytest.warns(
        fstlang.FstlangWarning, match=r"(?s)data.txt:3.*`unknown\+N` is no analysis.* 38.5% of the counts"
    ):
        weighed = fstlang.compile(SOURCE)
    lemma, tag = {"see": 7 / 11, "saw": 3 / 11}, {"V": 7 / 22, "PAST": 7 / 22, "N": 3 / 22, "SG": 3 / 22}
    wanted = {
        "see+V+PAST": 6 + lemma["see"] * tag["V"] * tag["PAST"],
        "saw+N+SG": 2 + lemma["saw"] * tag["N"] * tag["SG"],
        "saw+V": lemma["saw"] * tag["V"],
    }
    assert dict(weighed.parse_weighted("saw")) == pytest.approx({a: log(9 / n) for a, n in wanted.items()}, abs=1e-3)
    assert {pair[:2] for pair in weighed.pairs()} == {pair[:2] for pair in fstlang.compile(WORDS).pairs()}


@pytest.mark.parametrize("table", ["leave\t3\nleaf\t1\n", "leaves\tleave+V+3SG\n", "3 leave+V+3SG\n1 leaf+N+PL\n"])
def test_other_tables(here, table):
    here("data.txt", table)
    assert fstlang.compile(SOURCE).parse("leaves") == ["leave+V+3SG", "leaf+N+PL"]


@pytest.mark.parametrize(("tag", "first"), [("VERB", "fly+V+3SG"), ("NOUN", "fly+N+PL")])
def test_a_treebanks_tags_choose_among_the_analyses_of_a_lemma(here, tag, first):
    words = [("eats", "eat", "VERB"), ("Cats", "cat", "NOUN"), ("flies", "fly", tag), ("saw", "see", "AUX")]
    here("data.txt", "".join(f"{n}\t{w}\t{lemma}\t{t}" + "\t_" * 6 + "\n" for n, (w, lemma, t) in enumerate(words, 1)))
    weighed = fstlang.compile(SOURCE)
    assert weighed.parse("flies", 1) + weighed.parse("saw", 1) == [first, "see+V+PAST"]


def test_the_workbench_sees_through_it(here):
    here("data.txt", "see+V+PAST\t6\n"), here("w.fstl", SOURCE)
    assert fstlang.explain("w.fstl", "saw").accepted and not fstlang.explain("w.fstl", "sow").accepted
    assert fstlang.load("w.fstl").gloss("saw")[0].analysis == "see+V+PAST"
    assert not [found for found in fstlang.check("w.fstl") if found.severity == "error"]
    here("data.txt", "saw+V\t6\n")
    assert fstlang.load("w.fstl").parse("saw", 1) == ["saw+V"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("", "empty"),
        ("dog+N\t3\n", "no analysis of this machine"),
        ("saw+V\t3\nsaw+N+SG\t-1\n", "-1"),
        ("1\n2\n", "no analyses"),
    ],
)
def test_bad_files(here, table, message):
    here("data.txt", table)
    [error] = errors_of(SOURCE)
    assert message in error.message and error.place
