"""Pair tests of two-level rules, beside hfst-pair-test."""

import random
import re
import subprocess
from pathlib import Path

import pytest
from support import data, need_tools, run

import fstlang
from fstlang.base.diagnostics import Source
from fstlang.loading.building import build_files
from fstlang.models.pair_testing import run_comments, run_file

RULES = """Alphabet e i p s y %0 %: y:i %^Pl:0 0:e ;
Rules
"y to i"
y:i <=> _ %^Pl: ;
"e after i"
0:e <=> y:i %^Pl: _ s ;
"""


def test_comments_among_the_rules(here):
    good = "!!€ spy^Pl0s\n!!€ spi0es\n!!$ spy^Pl0s\n  !!$ spy0es\n!!€ %0%:y%^Pl\n!!€ %0%:i\n"
    here("a.lexc", "LEXICON Root\nspy # ;\n")
    assert run("test", f"a.lexc,{here('a.twolc', RULES + good)}").stdout == "3 passed, 0 failed\n"
    bad = "!!€ spy^Pls\n!!€ spy0s\n!!$ spy\n!!$ spy\n!!€ s\n!!€ p\n"
    report = run("test", here("a.twolc", RULES + bad), status=1).stdout
    assert 'a.twolc:7:5: error: test failed: s p y ^Pl:0 s breaks "y to i" (line 3)' in report
    assert "spy^Pls generates spies" in report
    assert "a.twolc:9:5: error: test failed: s p y is allowed by every rule" in report
    assert "s:p has the pair s:p, which is not in the alphabet" in report


def test_half_a_test_stops_only_the_tests(here):
    here("a.twolc", RULES + "!!€ spy\n")
    assert fstlang.load("a.twolc").generate("spy") == ["spy"]
    assert "a.twolc:7:5: error: this lexical form has no surface" in run("test", "a.twolc", status=1).stderr


def test_files_of_pair_strings(here):
    here("a.twol", RULES)
    here("good.txt", "\ufeff! a comment\r\ns p y:i ^Pl:0 0:e s \r\n\r\n\\0 \\: x\r\n")
    here("bad.pairs", "s p y ^Pl:0 s\n")
    assert run("test", "a.twol", "--pairs", "good.txt", "--wrong-pairs", "bad.pairs").stdout == "3 passed, 0 failed\n"
    assert run("test", "a.twol", "good.txt").stdout == "2 passed, 0 failed\n"


@pytest.mark.parametrize("line", ["s :e", "s e:", "s a:b:c"])
def test_a_malformed_pair_has_its_place(here, line):
    with pytest.raises(fstlang.FstlangError, match="pairs:1:3: error: this is not a pair"):
        run_file(build_files([Path(here("a.twol", RULES))]), Source("pairs", line), is_positive=True)


def test_the_rules_may_be_a_block_but_must_be_there(here):
    source = Source("pairs", "y:i s\ny s")
    build = build_files([Path(here("a.fstl", 'twolevel T { r: "y":"i" <=> _ "s" }'))])
    assert [outcome.failure is None for outcome in run_file(build, source, is_positive=True)] == [True, False]
    with pytest.raises(fstlang.FstlangError, match="need one set of two-level rules, and A has none"):
        run_file(build_files([Path(here("b.fstl", 'define A = "a"'))]), source, is_positive=True)


def test_random_pair_strings_are_judged_as_by_hfst(here):
    need_tools("hfst-twolc", "hfst-pair-test")
    pick, pairs = random.Random(0), ["s", "y", "y:i", "^Pl:0", "^Pl", "0:e", "x", "i:y", "y:i ^Pl:0", "0:e s"]
    lines = sorted({" ".join(pick.choices(pairs, k=pick.randint(1, 4))) for _ in range(600)})
    subprocess.run(["hfst-twolc", "-q", here("a.twol", RULES), "-o", "a.hfst"], check=True)
    peer = subprocess.run(["hfst-pair-test", "a.hfst"], input="\n".join(lines), capture_output=True, text=True).stdout
    outcomes = run_file(build_files([Path("a.twol")]), Source("pairs", "\n".join(lines)), is_positive=True)
    rejected = [outcome.assertion.span.text for outcome in outcomes if outcome.failure]
    assert rejected == re.findall("FAIL: (.*) REJECTED", peer)
    assert 20 < len(rejected) < len(lines) - 20


def test_the_russian_rules_pass_their_own_tests():
    with pytest.warns(fstlang.FstlangWarning, match="checks no rule"):
        outcomes = list(run_comments(build_files([data("morphologies", "russian", "phonology.twolc")])))
    assert [outcome.failure for outcome in outcomes] == [None] * 55


def test_a_negative_test_must_check_a_rule(here):
    report = run("test", here("a.twolc", RULES + "!!$ spy^Pls\n!!$ spys\n!!$ spy\n!!$ spq\n")).stderr
    assert "has lines of 5 and 4 symbols, so it checks no rule" in report
    assert "has the pair y:q, which is not in the alphabet, so it checks no rule" in report
    run("test", "a.twolc", "--strict", status=1)


def test_where_tests_go_if_there_are_none(here):
    assert "!!€" in run("test", here("a.twolc", RULES), status=1).stderr
