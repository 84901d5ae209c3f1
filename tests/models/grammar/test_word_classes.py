"""`&`, weighted lists of lemmas, and a second morphology."""

from collections import Counter
from math import exp

import pytest
from support import errors_of, run

import fstlang

WORDS = """tags +V +N +S +CAP +GUESS
define Words = capitals(("see" | "run" | "eat") "+V":"" ("+S":"s")? | ("cat" | "run") "+N":"")
define Shapes = [a-z]+ "+N+GUESS":"" | [A-Z] [a-z]+ "+CAP":""
define Transitive = "see" <1> | "eat" <3> | "unlisted"
"""
JOINED = """S -> N V[num=sg] N [0.5] | N N V[num=pl] [0.25] | word(+CAP) [0.25]
N -> word(+N)
V[num=?n] -> word(Transitive) & Form[num=?n] [0.8] | word(+V not Transitive) & Form[num=?n] [0.2]
Form[num=sg] -> word(+V +S) [1]
Form[num=du] -> word(+CAP) [1]
Form[num=pl] -> word(+V not +S) [1]"""


def source_of(rules, header="over Words, Shapes"):
    return f"{WORDS}grammar G {header} {{\n{rules}\n}}"


@pytest.fixture(scope="module")
def joined():
    return fstlang.compile(source_of(JOINED))


def assert_is_right(grammar):
    assert grammar.probability("cat sees cat") == pytest.approx(0.5 * 0.8 * exp(-1))
    assert grammar.probability("cat zork eat") == pytest.approx(0.25 * 0.8 * exp(-3))
    assert grammar.probability("cat runs cat") == pytest.approx(0.5 * 0.2)
    assert not grammar.accepts("cat see cat") and not grammar.accepts("cat cat sees")
    assert grammar.accepts("See") and not grammar.accepts("see sees cat")  # a known word gets no guess


def test_classes_multiply_out(joined):
    assert_is_right(joined)
    assert str(joined.best("cat sees cat")) == "(S (N cat) (V sees) (N cat))" and "Form" not in joined.rules.by_name


@pytest.mark.parametrize("call", ["compile -o out.fstc", "export --format rules -o out.fstl", "export -o out.fstl"])
def test_files_keep_them(here, call):
    command, *options = call.split()
    here("words.fstl", WORDS)
    run(command, here("g.fstl", 'import "words.fstl"\n' + source_of(JOINED).removeprefix(WORDS)), *options)
    assert_is_right(fstlang.load(options[-1]))


@pytest.mark.parametrize("start", ["S", "S[n=[n=?x]] -> S[n=?x] N [0.5]\nS[n=z]"], ids=["bounded", "unbounded"])
def test_weights_count_where_a_sentence_gets_its_own_tables(start):
    rules = f"{start} -> (word(Transitive) | word(+V)) N [0.5]\nN -> word(+N)"
    grammar = fstlang.compile(source_of(rules, "over Words unnormalized"))
    assert grammar.probability("see cat") == pytest.approx(0.25 * (exp(-1) + 1))


def test_lemmas_are_drawn_by_weight_and_guesses_never(joined):
    drawn = Counter(word for sentence in joined.sample(400, 1) for word in sentence.split())
    assert set(drawn) == {"cat", "run", "runs", "see", "sees", "eat", "eats"} and drawn["sees"] > 3 * drawn["eats"]


def test_weights_without_a_finite_sum_still_give_sentences():
    grammar = fstlang.compile('grammar G unnormalized {\nS -> S S [1] | "a" [1]\n}')
    assert all(map(grammar.accepts, grammar.sample(20, 0)))


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        ("S -> word(+V) & A\nA -> word(+N) word(+N)", "is not one word"),
        ("S -> word(+V) & S | word(+N)", "in its own rules"),
        ('S -> word(+V) & "see"', "joins classes of words"),
        ("S -> head:word(+V) & word(+S)", "with no marks"),
        ("S -> word(+V) & word(not +V)", "no word can be all of this"),
        ("S -> word(+N) word(+V) & word(+S)", "did not expect"),
    ],
)
def test_slips(rules, said):
    (error,) = errors_of(source_of(rules))
    assert said in error.message and error.place
