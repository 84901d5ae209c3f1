"""The numbers in pictures of charts, trellises and n-gram models."""

import re
from html import unescape

import pytest
from support import ROOT, run

import fstlang

SENTENCE = "I shot an elephant in my pajamas"
GRAMMAR = """grammar G {
    S -> NP VP
    VP -> V NP [0.6] | VP PP [0.3] | V NP PP [0.1]
    NP -> Det N [0.5] | NP PP [0.2] | "I" [0.3]
    PP -> "in" NP
    Det -> "an" [0.5] | "my" [0.5]
    N -> "elephant" [0.5] | "pajamas" [0.5]
    V -> "shot"
}"""


def texts(svg, colour='[^"]*'):
    return [unescape(text) for text in re.findall(f'fill="{colour}">([^<]*)</text>', svg)]


def lit(svg):
    return [text for text in texts(svg, "#d9480f") if not text[0].isdigit()]


def labels(model, tmp_path, **view):
    fstlang.draw(model, tmp_path / "picture.dot", **view)
    return re.findall(r'label="([^"]*)"', (tmp_path / "picture.dot").read_text())


def test_back_pointers_are_in_the_authors_rules():
    shown = texts(fstlang.compile(GRAMMAR).chart(SENTENCE).svg(splits=True, pointers=True, probabilities=True))
    ways = [text.split("  ") for text in shown if text.startswith("VP") and ",7]" in text]
    assert [way[:2] for way in ways] == [
        ["VP → VP[2,4] PP[5,7]", "k=4"],
        ["VP → V[2,2] NP[3,7]", "k=2"],
        ["VP → V[2,2] NP[3,4] PP[5,7]", "k=2,4"],
    ]
    assert [float(way[2]) for way in ways] == pytest.approx([0.0028125, 0.001875, 0.0015625], rel=1e-3)


@pytest.mark.parametrize(
    ("grammar", "sentence"),
    [
        (GRAMMAR, SENTENCE),
        ('grammar G {\nS -> A? S B* | "ice cream" | S S\nA -> "" | "a"\nB -> "b" | A\n}', "a ice cream b ice cream"),
        ('grammar G {\nS -> L11 "b"\n' + "".join(f'L{n} -> "a"\n' for n in range(12)) + "}", "a b"),
    ],
    ids=["weighted", "empty and cyclic", "a full cell"],
)
@pytest.mark.filterwarnings("ignore::fstlang.FstlangWarning")
def test_just_the_chosen_tree_is_lit(grammar, sentence):
    chart = fstlang.compile(grammar).chart(sentence)
    for number, tree in zip((1, 2, 3), chart.trees(), strict=False):
        nodes = {node.label for node in tree.walk() if isinstance(node, fstlang.Tree) and node.words()}
        assert set(lit(chart.svg(number))) == nodes
        assert {text.split()[0] for text in lit(chart.svg(number, pointers=True))} == nodes
    assert ("VP  k=2,4" in lit(chart.svg(3, splits=True))) if grammar == GRAMMAR else chart.accepted


def test_wrong_calls_for_a_chart(tmp_path):
    grammar, path = fstlang.load(ROOT / "examples/cky.fstl"), tmp_path / "chart.svg"
    for view, message in [({"tree": 2}, "there is no tree 2"), ({"probabilities": True}, "has no probabilities")]:
        with pytest.raises(fstlang.FstlangError, match=message):
            fstlang.draw(grammar, path, sentence="the cat chased the mouse", chart=True, **view)
    assert "--pointers needs --chart" in run("draw", "x", "--sentence", "a", "--pointers", "-o", path, status=2).stderr


def test_a_trellis_has_transitions_and_emissions_on_its_arcs(tmp_path):
    trellis = fstlang.load(ROOT / "examples/tagging/fever.fstl").trellis("normal cold")
    numbers = {text for text in labels(trellis, tmp_path) if "×" in text}
    assert numbers == {"0.6 × 0.5", "0.4 × 0.1", "0.7 × 0.4", "0.3 × 0.3", "0.4 × 0.4", "0.6 × 0.3"}


def test_a_large_trellis_has_the_same_numbers_on_its_back_pointers(tmp_path, monkeypatch):
    monkeypatch.setattr("fstlang.models.tagger.limits.MAX_KEPT_STEPS", 0)
    trellis = fstlang.load(ROOT / "examples/tagging/fever.fstl").trellis("normal cold")
    assert {text for text in labels(trellis, tmp_path) if "×" in text} == {
        "0.6 × 0.5",
        "0.4 × 0.1",
        "0.7 × 0.4",
        "0.3 × 0.3",
    }


def test_an_ngram_picture_has_probabilities(tmp_path):
    model = fstlang.load(ROOT / "examples/ngrams/sam.fstl")
    assert {"am 0.667", "do 0.333", "not 1", "</s> 0.5"} <= set(labels(model, tmp_path))
    assert "m 0.667" in labels(model, tmp_path, word="I am Sam")
