"""Sets, guessers, tests of rank, and the sections that map readings to the columns of CoNLL-U."""

import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import errors_of, run

import fstlang
from fstlang.models.tagger.exports import write

WORDS = """tags +A +B +C +G
lexicon M {
    x+A : x
    x+B : x <1>
    x+B+C : x <3>
    y+B : y
    Y+A : Y <9>
}
define Guess = [A-Za-z]+ "+C+G":"" <5>
"""
COHORTS = {
    "x": [("+A", 0), ("+B", 1), ("+B+C", 3)],
    "y": [("+B", 0)],
    "Y": [("+C+G", 0), ("+A", 4)],
    "z": [("+C+G", 0)],
}
TESTS = {
    "+B": lambda tag, _: "+B" in tag,
    "<+B>": lambda tag, _: tag == "+B",
    "+C & ~+G": lambda tag, _: tag == "+B+C",
    "rarer(2)": lambda _, margin: margin >= 1,
    "+A | rarer(10)": lambda tag, margin: tag == "+A" or margin >= 3,
}
QUANTIFIERS = {"some": any, "only": all, "first": next}
RULES = st.tuples(*map(st.sampled_from, (["select", "remove"], [*TESTS], [*QUANTIFIERS], [*TESTS])))


@given(st.lists(RULES, max_size=4), st.lists(st.sampled_from([*COHORTS]), max_size=6))
def test_rules_against_lists_of_readings(rules, words):
    lines = "\n".join("{} {} / {}({}) _".format(*rule) for rule in rules)
    tagger = fstlang.compile(f"{WORDS}tagger T {{ morphology = M  guesser = Guess  rules {{\n{lines}\n}} }}")
    cohorts = [COHORTS[word] for word in words]
    for action, target, quantifier, test in rules:
        holds = [False, *(QUANTIFIERS[quantifier](TESTS[test](*r) for r in cohort) for cohort in cohorts)]
        kept = [[r for r in cohort if TESTS[target](*r) == (action == "select")] for cohort in cohorts]
        cohorts = [new if new and fits else old for old, new, fits in zip(cohorts, kept, holds, strict=False)]
    assert [[r.tag for r in left] for left in tagger.readings(words)] == [[tag for tag, _ in c] for c in cohorts]


MAPPED = """tagger T {
    lexicon { a: D
              b: N V }
    default = Q
    sets { Thing = N | lower("c" | "d")
           Led   = D Thing* }
    rules { verb: select V / ~D _ }   // b b
    xpos { NN: Thing / Led _
           DT: D
           VB: V }
    upos { NOUN: NN
           DET: DT
           VERB: <V*> }
    feats { Number=Sing NumType=Card: NOUN / _ #
            Number=Plur Case=Nom: NOUN }
}"""


@pytest.mark.parametrize(
    "copy", [lambda t: t, lambda t: pickle.loads(pickle.dumps(t)), lambda t: fstlang.compile(write(t).decode())]
)
def test_the_first_line_that_fits_fills_each_slot(copy):
    tagger = copy(fstlang.compile(MAPPED))
    assert [word[:4] for word in tagger.annotate(["a", "b", "C"])] == [
        ("a", "DET", "DT", ""),
        ("b", "NOUN", "NN", "Case=Nom|Number=Plur"),
        ("C", "NOUN", "NN", "Case=Nom|Number=Sing|NumType=Card"),
    ]
    assert tagger.labels_many([["e", "b"]]) == [["+?", "VERB"]]
    assert tagger.in_columns(["xpos", "feats"]).labels_many([["a", "b", "e"]])[0][:2] == [
        "DT _",
        "NN Case=Nom|Number=Plur",
    ]


def test_the_commands_choose_a_column_and_show_rules_as_written(here):
    here("t.fstl", MAPPED)
    here("gold.conllu", "1\ta\ta\tX\tDT\t_\t0\troot\t_\t_\n\n")
    assert run("tag", "t.fstl", "--column", "xpos", "a b").stdout == "a\tDT\ta\nb\tNN\tb\n\n"
    assert "accuracy\t100.0" in run("evaluate", "t.fstl", "gold.conllu", "--column", "xpos").stdout
    assert "NN: Thing / Led _" in run("tag", "t.fstl", "--explain", "a b").stdout


@pytest.mark.parametrize(
    ("old", "new", "place", "message"),
    [
        ("NOUN: NN", "NUON: NN", "NUON", "no tag of Universal Dependencies"),
        ("DT: D", "DT DX: D", "DX", "already gives a tag"),
        ("Case=Nom", "Case", "Case", "is no feature"),
        ("VB: V", "VB: NOUN", "NOUN", "there is no tag"),
        ("VB: V", "VB: DT", "DT", "there is no tag"),
        ("Led   =", "Thing =", "Thing", "is taken"),
        ("D Thing*", "D Thing*\n Q = D", "Q", "is a tag"),
        ("select V", "select Led", "verb: select Led / ~D _", "must stand for one word"),
        ("select V", "select rarer(2)", "rarer", "tests an analysis"),
        ("default = Q", "column = misc", "misc", "nothing fills the column"),
    ],
)
def test_slips(old, new, place, message):
    error = errors_of(MAPPED.replace(old, new))[0]
    assert (error.place.text, message in error.message) == (place, True), error
