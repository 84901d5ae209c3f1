"""The commands, on sentence grammars."""

import json
import signal
import subprocess
import time
from xml.etree import ElementTree

import pytest
from derivations import grammar_of
from support import FSTLANG, ROOT, run

import fstlang
from fstlang.loading.building import build_files
from fstlang.models.grammar.drawing import sentence_picture
from fstlang.models.kind import View
from fstlang.models.testing import run_tests

EXAMPLES = [ROOT / "examples" / f"{name}.fstl" for name in ("cky", "ambiguity", "normal-form", "network")]
WEIGHTED = 'grammar Weighted {\n    S -> S S [0.4] | "a" [0.6]\n}'


@pytest.mark.parametrize("source", [*EXAMPLES, ROOT / "grammars/sentences.fstl"], ids=lambda path: path.stem)
def test_blocks_pass(source):
    build = build_files([source])
    outcomes = list(run_tests(build))
    assert outcomes and [str(outcome.failure) for outcome in outcomes if outcome.failure] == []
    assert build.warnings == []


def test_failing_lines_say_what_was_found(here):
    lines = [
        'accept "a b"',
        'reject "a"',
        'parses 1 "a a a"',
        '"(S b)" <-> "a"',
        '"(S (S a) (S (S a) (S a)))" <- "a a a"',
    ]
    output = run("test", here("g.fstl", WEIGHTED + "\ntest Weighted {\n" + "\n".join(lines) + "\n}"), status=1).stdout
    for said in ('unknown word "b"', "parses as (S a)", '"a a a" is 2', '"a" gives (S a)', "0 passed, 5 failed"):
        assert said in output


def test_parse_in_each_form(here):
    source = here("g.fstl", WEIGHTED)
    assert run("parse", source, stdin="a a\r\nb\n\n").stdout == "a a\t(S (S a) (S a))\t0.144\nb\t+?\n\t+?\n"
    assert run("parse", source, "--count", "a a a a", "b").stdout == "a a a a\t5\nb\t0\n"
    assert run("parse", source, "--best", 3, "--tokenized", "a a a a").stdout.count("\n") == 3
    assert run("parse", source, "--probability", "a " * 2 + "a").stdout == "a a a\t0.06912\n"
    found, missed = map(json.loads, run("parse", source, "--format", "json", "a", "a b").stdout.splitlines())
    assert (found["results"][0]["tree"], found["results"][0]["weight"]) == ({"label": "S", "children": ["a"]}, 0.6)
    assert missed["results"] == [] and missed["failure"]["unknown_words"][0]["position"] == 1


def test_a_sentence_past_the_limit_does_not_stop_the_others(here):
    done = run("parse", here("g.fstl", WEIGHTED), "--count", stdin="a\n" + "a " * 501 + "\na a a\n", status=1)
    assert done.stdout == "a\t1\na a a\t2\n" and "<stdin>:2: error: a sentence of 501 words" in done.stderr


def test_generate(here):
    source = here("g.fstl", WEIGHTED)
    assert run("generate", source, "--limit", 3).stdout == "a\na a\na a a\n"
    drawn = run("generate", source, "--seed", 1, "--limit", 500).stdout.splitlines()
    assert drawn == fstlang.load(source).sample(500, seed=1) and 260 < drawn.count("a") < 340


def test_wrong_calls(here):
    source = here("g.fstl", 'define Word = "a"\n' + WEIGHTED)
    assert "takes no INPUT" in run("generate", source, "a", status=2).stderr
    assert "--chart is not for a machine" in run("parse", source, "--use", "Word", "--chart", "a", status=2).stderr
    assert "marks no heads" in run("parse", source, "--format", "conllu", "a", status=1).stderr


def test_words_are_counted_too(here):
    source = here("w.fstl", 'define W = ("x" | "y"):"a" | ("z":"")* "b"')
    assert run("parse", source, "--count", "a", "b", "c").stdout == "a\t2\nb\tinfinite\nc\t0\n"


def test_evaluate(here):
    here("t.ptb", "(S (NP (N cats)) (VP (V purr)))\n(S (NP (N dogs)) (VP (V bark) (NP (N orders))))")
    scores = json.loads(run("evaluate", "t.ptb", "t.ptb", "--max-words", 2, "--format", "json").stdout)
    assert (scores["sentences"], scores["too long"], scores["F1"]) == (1, 1, 100)


def test_pictures_keep_text_as_text(here):
    word = '<b>&"\\'
    grammar = grammar_of('S -> "<b>&\\"\\\\" A*\nA -> "a"')
    fstlang.draw(grammar, "rules.svg")
    fstlang.draw(grammar, "tree.svg", sentence=f"{word} a")
    fstlang.save(grammar, "g.fstc")
    run("draw", "g.fstc", "--sentence", f"{word} a", "--forest", "-o", "forest.svg")
    drawn = [ElementTree.parse(name).getroot() for name in ("rules.svg", "tree.svg", "forest.svg")]
    drawn += [ElementTree.fromstring(thing._repr_svg_()) for thing in (grammar.best([word]), grammar.chart([word]))]
    for picture in drawn:
        assert any("<b>&" in text for text in picture.itertext())


def test_ctrl_c_stops_the_kernel(here):
    names = [f"N{at}" for at in range(25)]
    rules = [f"{a} -> 'a' | " + " | ".join(f"{a} {b}" for b in names) for a in names]
    command = [*FSTLANG, "parse", here("g.cfg", "\n".join(rules)), "--count"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        print("a", file=process.stdin, flush=True)
        assert process.stdout.readline() == "a\t1\n"
        print("a " * 500, file=process.stdin, flush=True)
        time.sleep(0.3)
        process.send_signal(signal.SIGINT)
        assert process.wait(5) == 130


def test_a_forest_is_drawn_in_the_rules_as_written(here):
    source = here("g.fstl", 'grammar G {\nS -> A A A A\nA -> "a"\n}')
    picture = sentence_picture(fstlang.load(source).chart("a a a a"), View(forest=True)).to_string()
    assert "…" not in picture and picture.count("->") == 8


def test_explain_shows_where_a_probability_comes_from(here):
    output = run("explain", here("g.fstl", WEIGHTED), "a a").stdout
    assert "probability 0.144" in output and "S -> S S [0.4]" in output and output.count('S -> "a" [0.6]') == 2
