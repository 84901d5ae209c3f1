"""Input just past a stated limit is refused by name, under a cap on memory and on CPU time."""

import os
import sys

import pytest

import fstlang
from fstlang.base import limits

if sys.platform != "linux":
    pytest.skip("memory is capped in Linux's way", allow_module_level=True)

from tests.robustness.past_limits import CATALAN, QUICK, capped, outcome


@pytest.mark.parametrize("name", QUICK)
def test_the_refusal_names_the_limit(name, here):
    status, message = outcome(QUICK[name])
    assert QUICK[name].limit in message
    assert status == QUICK[name].status


@capped()
def test_the_weight_of_a_path():
    with pytest.raises(fstlang.LimitError, match="1e12"):
        fstlang.compile('define A = ("a"<1000000000>){10000}').best(1)


@capped()
def test_the_edges_of_a_forest():
    with pytest.raises(fstlang.LimitError, match="2,000,000 edges"):
        fstlang.compile(CATALAN).forest("a " * 170)


@capped()
def test_a_text_in_one_call(monkeypatch):
    monkeypatch.setattr("fstlang.text.limits.MAX_TEXT_CHARACTERS", 1_000)  # the real one takes a gigabyte
    with pytest.raises(fstlang.LimitError, match="1,000 characters"):
        fstlang.tokenize("a" * 1_001)


@capped()
def test_imports_within_imports(here):
    for depth in range(limits.MAX_IMPORT_DEPTH + 1):
        here(f"{depth}.fstl", f'import "{depth + 1}.fstl"')
    with pytest.raises(fstlang.FstlangError, match="limit of 50"):
        fstlang.load("0.fstl")


@capped()
def test_a_source_too_large_is_not_read(here):
    os.truncate(here("a.fstl", ""), limits.MAX_SOURCE_BYTES + 1)
    with pytest.raises(fstlang.FstlangError, match="limit of 1,000,000,000"):
        fstlang.load("a.fstl")
