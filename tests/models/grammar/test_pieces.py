"""Dependencies where there is no parse, and their picture."""

import pickle
from itertools import combinations, pairwise
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import pytest
from derivations import grammar_of
from hypothesis import given, settings
from hypothesis import strategies as st
from support import run

import fstlang

RULES = """S -> nsubj:NP head:VP | obj:NP head:S/NP
S/NP -> nsubj:NP head:V NP/NP
NP/NP -> ""
NP -> det:D? head:N
VP -> head:V obj:NP?
D -> "the"
N -> "cat" | "<b>&"
V -> "sees"
"""
PLAIN = grammar_of(RULES)


def heads(words):
    return [(word.head, word.relation) for word in words]


def test_pieces_hang_on_the_one_most_like_a_sentence():
    words = PLAIN.dependencies("the , the cat sees zork")
    assert words.pieces == 4 and not PLAIN.accepts("the , the cat sees zork")
    assert heads(words) == [(5, "dep"), (5, "punct"), (4, "det"), (5, "nsubj"), (0, "root"), (5, "dep")]
    assert pickle.loads(pickle.dumps(words)).pieces == 4
    assert PLAIN.dependencies("cat sees").pieces == 0 and PLAIN.dependencies("") == []


def test_probabilities_choose_the_pieces():
    rules = (
        'S -> head:A x:B "z" [1]\nA -> head:"a" [{}] | head:"a" y:"b" [{}]\nB -> head:"c" [0.5] | y:"b" head:"c" [0.5]'
    )
    assert [grammar_of(rules.format(p, 1 - p)).dependencies("a b c")[1].head for p in (0.25, 0.75)] == [1, 3]


@settings(max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(["the", "cat", "sees", "zork", "!"]), min_size=1, max_size=7))
def test_the_fewest_pieces_make_one_tree(sentence):
    chart, size = PLAIN.chart(sentence), len(sentence)
    words = chart.dependencies()
    tree = nx.DiGraph((word.head, word.position) for word in words)
    assert [word.word for word in words] == sentence and nx.is_arborescence(tree) and tree.out_degree(0) == 1
    rows = ([0, *cuts, size] for number in range(size) for cuts in combinations(range(1, size), number))
    fewest = min(len(row) - 1 for row in rows if all(j == i + 1 or chart[i, j] for i, j in pairwise(row)))
    assert words.pieces == (0 if chart.accepted else fewest)


def test_a_grammar_without_heads_says_so():
    with pytest.raises(fstlang.FstlangError, match="marks no heads"):
        grammar_of('S -> "a"').dependencies("b")


def test_arcs_are_drawn_with_their_labels(here):
    def texts(svg):
        return sorted(node.text for node in ElementTree.fromstring(svg).iterfind(".//{*}text"))

    wanted = sorted(["the", "D", "det", "<b>&", "N", "nsubj", "sees", "V", "root"])
    tree, source = PLAIN.best("the <b>& sees"), here("g.fstl", f"grammar G {{\n{RULES}}}")
    assert texts(tree.dependencies()._repr_svg_()) == wanted
    run("draw", source, "--sentence", "the <b>& sees", "--dependencies", "-o", "command.svg")
    fstlang.draw(tree, "tree.svg", dependencies=True)
    fstlang.draw(PLAIN.dependencies("the <b>& sees"), "list.svg")
    for name in ("command", "tree", "list"):
        assert texts(Path(f"{name}.svg").read_bytes()) == wanted
    assert "no parse: the best 2 pieces, joined" in texts(PLAIN.dependencies("the the").svg())
    assert "needs --sentence" in run("draw", source, "--dependencies", "-o", "x.svg", status=2).stderr
