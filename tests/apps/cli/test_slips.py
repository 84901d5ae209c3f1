"""What a newcomer is likely to try."""

import os
from itertools import product

import pytest
from support import run

import fstlang


def test_a_file_among_the_inputs_gets_a_warning(here):
    here("a.fstl", 'define A = "a"')
    here("b.twolc", "")
    here("words.txt", "a")
    warnings = run("parse", "a.fstl", "b.twolc", "words.txt").stderr
    assert "MODEL,b.twolc" in warnings
    assert "write: < words.txt" in warnings


@pytest.mark.skipif(os.name == "nt", reason="needs preexec_fn")
def test_closed_standard_input(here):
    done = run("parse", here("a.fstl", 'define A = "a"'), status=1, preexec_fn=lambda: os.close(0))
    assert "standard input is closed" in done.stderr


def test_the_best_results_are_the_first_of_all_even_among_equals():
    machine = fstlang.compile('define A = (("x" | "ab" | "yz"):"")* "":"a"')
    results = ["".join(parts) for count in range(7) for parts in product(["x", "ab", "yz"], repeat=count)]
    ordered = sorted(results, key=lambda text: (len(text), text))
    for best in range(1, 60):
        assert machine.parse("a", best=best) == ordered[:best]


def test_best_is_any_whole_number():
    machine = fstlang.compile('define A = "a"')
    assert machine.parse("a", best=10**30) == ["a"]
    with pytest.raises(TypeError):
        machine.parse("a", best=1.5)


def test_a_speller_may_take_its_words_from_its_language_model(here):
    here("c.txt", "the cat sat\n")
    speller = fstlang.compile('ngram M { corpus = "c.txt" }\nspeller S { language_model = M }')
    assert speller.correct("the cta sat") == "the cat sat"
    here("m.arpa", "\\data\\\nngram 1=3\n\n\\1-grams:\n-99 <s>\n-0.3 </s>\n-0.3 cat\n\n\\end\\\n")
    with pytest.raises(fstlang.FstlangError, match="the setting words is missing"):
        fstlang.compile('import "m.arpa"\nspeller S { language_model = m }')


def test_explain_points_to_the_command_of_a_kind_that_it_cannot_explain(here):
    here("c.txt", "the cat sat\n")
    with pytest.raises(fstlang.FstlangError, match="fstlang score --help"):
        fstlang.explain(here("m.fstl", 'ngram M { corpus = "c.txt" }'), "the cat")


def test_slips_with_lexc_sources(here):
    here("a.lexc", "LEXICON Root\na # ;\n")
    here("b.lexc", "LEXICON Root\nOulu<np>:Oulu # ;\n")
    assert "write the tag as %<np%>" in run("parse", "b.lexc", "a", status=1).stderr
    assert "with commas: MODEL,a.twol" in run("export", "a.lexc", "a.twol", status=2).stderr
    assert ".zhfst needs a speller" in run("export", "a.lexc", "-o", "a.zhfst", status=2).stderr
    for options in (["-o", "a.zhfst"], ["-o", "a.png"], ["--generator"]):
        assert " att" not in run("export", "a.lexc", *options, status=2).stderr
