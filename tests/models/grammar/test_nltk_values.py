"""Values and meanings in .fcfg files, against NLTK's own parser."""

import itertools
import warnings
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import need_module

import fstlang
from fstlang.loading.building import build_files

VALUES = (
    r"""1 '1' 01 "'1'" True 'True' '+' 0 -0 '0' False '-' -1 '-1' 2 None 'None' a 'a' u"a" '\x61' r'\x61' '' '?x'"""
)
FEATURES = ["+n", "-n", "", "n=A[]", "n=A[]/B", "n=[m=1]", "n=[+m]", "n=[m='1']", *(f"n={v}" for v in VALUES.split())]


def both(text):
    nltk = need_module("nltk")
    Path("g.fcfg").write_text(text, encoding="utf-8")
    with warnings.catch_warnings(action="ignore"):
        ours = build_files([Path("g.fcfg")]).bundle.model()
    return ours, nltk.FeatureChartParser(nltk.grammar.FeatureGrammar.fromstring(text))


def agree_on(features, top="S -> A[n=?x] B[n=?x]\nB[n=?x] -> A[n=?x]"):
    ours, theirs = both("\n".join([top, *(f"A[{feature}] -> 'w{n}'" for n, feature in enumerate(features))]))
    for (i, first), (j, second) in itertools.combinations(enumerate(features), 2):
        assert ours.count(words := [f"w{i}", f"w{j}"]) == len(list(theirs.parse(words))), (first, second)


def test_any_two_values_unify_as_in_nltk(here):
    agree_on(FEATURES)


@given(st.lists(st.sampled_from(FEATURES), min_size=2, max_size=3))
def test_a_few_values_unify_as_in_nltk(here, features):
    agree_on(features)


def test_values_meet_across_features(here):
    ours, theirs = both("S -> A[m=?x] B[k=?x]\nB[k=?y] -> C[n=?y]\nA[+m] -> 'a'\nC[n=1] -> 'b'\nC[n='1'] -> 'c'")
    assert [ours.count(text) for text in ("a b", "a c")] == [len(list(theirs.parse(w))) for w in ("ab", "ac")] == [1, 0]


def test_values_that_cannot_be_confused_print_as_written(here):
    ours, _ = both(
        "S -> A[per=1, +wh, k='2'] A[per=2, -wh, k=a]\nA[per=?p, wh=?w, k=?k] -> 'a'\nA[per=1, +wh, k='2'] -> 'b'"
    )
    assert "(A[k=2,per=1,+wh] b)" in " ".join(tree.brackets(features=True) for tree in ours.parse("b a"))


@pytest.mark.parametrize("value", [r"'\0'", r"'\ud800'", r"'\x'"])
def test_a_broken_escape_is_an_error(here, value):
    with pytest.raises(fstlang.FstlangError, match=r"g.fcfg:1:5.*escape"):
        fstlang.load(here("g.fcfg", f"S[n={value}] -> 'a'"))


def meanings_agree(top, verb=r"\x.sing(x)"):
    read = need_module("nltk").sem.Expression.fromstring
    ours, theirs = both(f"%start S\nS[SEM=<{top}>] -> N[SEM=?n] V[SEM=?v]\nN[SEM=<ada>] -> 'a'\nV[SEM=<{verb}>] -> 'b'")
    [meaning], [tree] = ours.best("a b").meanings(), theirs.parse("ab")
    assert read(meaning) == read(str(tree.label()["SEM"].simplify()))


@pytest.mark.parametrize("top", ["app(?v,?n)", "app(?v , ?n)", "app(?n,?n)(?v)", "app(?v,bo)", "-app(?v,?n)", "?v(?n)"])
def test_app_is_application_where_it_is_in_nltk(here, top):
    meanings_agree(top)


formulas = st.recursive(
    st.sampled_from(["cat(x)", "on(x,y)", "?v(?n)", "?v(y)", "x = y", "x != ?n", r"((\y.near(y,x))(x))"]),
    lambda inner: st.one_of(
        st.builds("{} {} {}".format, inner, st.sampled_from(["&", "|", "->", "<->", "and", "or", "^"]), inner),
        st.builds(str.format, st.sampled_from(["({})", "-{}", "not {}", "all x.{}", "exists x y.{}"]), inner),
    ),
    max_leaves=5,
)


@given(formulas)
def test_formulas_are_read_and_reduced_as_in_nltk(here, formula):
    meanings_agree(formula, r"\x.exists y.see(x,y)")
