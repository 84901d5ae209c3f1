"""The textbook's examples, with their right values."""

from itertools import pairwise
from math import comb, inf

import networkx as nx
import pytest
from derivations import grammar_of
from support import ROOT, absent, data, need_module

import fstlang


def example(file, name=None):
    return fstlang.load(ROOT / "examples" / f"{file}.fstl", name=name)


@pytest.fixture(scope="module")
def english():
    return fstlang.load("sentences")


def test_the_chart():
    chart = example("cky").chart("the cat chased the mouse")
    assert chart.count() == 1
    phrases = {(label, i + 1, j) for (i, j), labels in chart.cells().items() for label in labels if j > i + 1}
    assert phrases == {("NP", 1, 2), ("NP", 4, 5), ("VP", 3, 5), ("S", 1, 5), ("S", 2, 5)}


def test_a_long_rule_becomes_two_and_trees_keep_it():
    grammar = grammar_of('VP -> Verb NP PP\nVerb -> "v"\nNP -> "n"\nPP -> "p"')
    assert str(grammar.to_cnf().best("v n p")) == "(VP (X1 (Verb v) (NP n)) (PP p))"
    assert str(grammar.best("v n p")) == "(VP (Verb v) (NP n) (PP p))"


@pytest.mark.parametrize(("times", "parses"), [(1, 2), (2, 5), (3, 14), (4, 42), (40, 10113918591637898134020)])
def test_attachment(english, times, parses):
    sentence = "I shot an elephant" + " in my pajamas" * times
    assert example("ambiguity").count(sentence) == english.count(sentence) == parses


def test_coordination_and_garden_paths(english):
    assert example("ambiguity", "Coordination").count("old men and women") == 2
    assert english.count("old men and women sleep") == 2
    for grammar in (english, example("ambiguity", "GardenPath")):
        assert "(V man)" in str(grammar.best("The old man the boat"))
        assert "(VP (V fell))" in str(grammar.best("The horse raced past the barn fell"))


@pytest.mark.parametrize(
    ("sentence", "kind"),
    [
        ("She eats pizza.", "S"),
        ("Show me the flights!", "Imperative"),
        ("Doesn't she like pizza?", "YesNo"),
        ("Does she like pizza?", "YesNo"),
        ("Which airline serves dinner?", "WhSubject"),
        ("What did she say that they chased?", "WhOther"),
    ],
)
def test_sentence_types(english, sentence, kind):
    assert english.best(sentence).children[0].label == kind


@pytest.mark.parametrize(
    ("sentence", "heads"),
    [
        ("John feels happy", [2, 0, 2]),
        ("He went to New Delhi", [2, 0, 5, 5, 2]),
        ("Yesterday I walked to the store", [3, 3, 0, 6, 6, 3]),
        ("Does that flight serve dinner?", [4, 3, 4, 0, 4, 4]),
        ("My name is Johann", [2, 4, 4, 0]),
        ("Zorblat Quux reblogged the selfies.", [3, 1, 0, 5, 3, 3]),
        ("Time flies like an arrow", [2, 0, 5, 5, 2]),
        ("She left because of the rain, of course.", [2, 0, 6, 3, 6, 2, 2, 2, 8, 2]),
    ],
)
def test_the_first_tree(english, sentence, heads):
    assert [word.head for word in english.best(sentence).dependencies()] == heads


@pytest.mark.parametrize(
    "sentence",
    [
        "John feel happy",
        "Dogs barks",
        "Does they like pizza?",
        "Yesterday, the dogs barks",
        "The flights leaves Boston",
    ],
)
def test_bad_agreement_has_no_parse(english, sentence):
    assert english.count(sentence) == 0 and english.why_not(sentence).disagreement.feature == "agr"
    assert english.dependencies(sentence).pieces > 0


def test_trees_come_in_the_order_of_their_weights(english):
    weights = [
        tree.log_probability
        for tree in english.parse("Did they say that she can book a flight to Rome for us today?", 200)
    ]
    assert len(weights) > 10 and all(first >= second - 1e-6 for first, second in pairwise(weights))


def test_the_script_reproduces_the_counts():
    script = need_module("lexicons.english.derive_uses")
    if not script.WORDNET.exists():
        absent("wordnet-base is not installed")
    assert script.table(script.WORDNET) == (ROOT / "lexicons/english/counted/uses.tsv").read_text(encoding="utf-8")


def test_a_sample_of_real_text(english):
    measure = need_module("benchmarks.sentences")
    score = measure.score(english, measure.short_clauses(data("corpora", "ud-ewt", "dev.conllu.gz"))[::4])
    assert score.parsed > 0.65 * score.sentences and score.right > 0.8 * score.words


def test_verbs_select_their_complements(english):
    assert english.accepts("she eats pizza")
    found = english.why_not("she sleeps pizza").disagreement
    assert (found.phrase, found.feature, found.found, found.wanted) == ("sleeps", "takes", "none", "object")


def test_dependencies_and_meaning(english):
    for grammar in (english, example("network")):
        words = grammar.best("she eats a red apple").dependencies()
        assert {f"{word.relation}({words[word.head - 1].word}, {word.word})" for word in words if word.head} == {
            "nsubj(eats, she)",
            "obj(eats, apple)",
            "amod(apple, red)",
            "det(apple, a)",
        }
        assert [tree.meanings() for tree in grammar.parse("the cat is on the mat")] == [["on(cat, mat)"]]


def test_english_generates_only_what_it_parses(english):
    sentences = [*english.generate(30), *english.sample(100, seed=0)]
    assert len(sentences) == 130 and all(map(english.accepts, sentences))


def test_sixty_words_of_the_most_ambiguous_grammar():
    grammar, sentence = grammar_of('S -> S S | "a"'), "a " * 60
    assert grammar.count(sentence) == comb(118, 59) // 60
    assert grammar.parse(sentence)[0].words() == ["a"] * 60
    assert list(grammar.generate(60))[-1] == sentence.strip()


def test_empty_rules_and_unary_cycles():
    grammar = grammar_of('S -> A "b" | "c"\nA -> A | "" | "a"')
    assert (grammar.count("b"), grammar.count("c"), grammar.count("a")) == (inf, 1, 0)
    assert [str(tree) for tree in grammar.parse("b", 2)] == ["(S (A) b)", "(S (A (A)) b)"]
    with pytest.warns(fstlang.MoreResults, match="infinitely many"):
        assert len(grammar.parse("b")) == 100


def test_graphs():
    grammar = example("ambiguity")
    assert {"NP", "PP"} in list(nx.strongly_connected_components(grammar.rule_graph()))
    forest = grammar.forest("I shot an elephant in my pajamas")
    assert nx.is_directed_acyclic_graph(forest) and forest.graph["roots"] == [("S", 0, 7)]
    choices = [forest.nodes[way]["children"] for way in forest[("VP", 1, 7)]]
    assert sorted(choices) == [[("V", 1, 2), ("NP", 2, 7)], [("VP", 1, 4), ("PP", 4, 7)]]
    assert ("S", 0, 4) not in forest
