"""Other people's grammars and treebanks, and our own compiled files."""

import copy
import random

import numpy as np
import pytest
from derivations import grammar_of
from support import data, need_module

import fstlang
from fstlang.base.diagnostics import Source
from fstlang.base.measures import Overlap
from fstlang.io.treebanks import read_trees
from fstlang.models.grammar.evaluation import parseval
from fstlang.models.grammar.exports import as_pcfg
from fstlang.models.grammar.grammar import Grammar

TREEBANK = """
( (S (NP-SBJ-1 (DT the) (NN dog)) (VP (VBD barked) (NP (-NONE- *T*-1))) (. .)) )
( (S (NP-SBJ (DT the) (JJ old) (NN cat)) (VP (VBD chased) (NP (DT the) (NN dog))) (. .)) )
( (S (NP-SBJ (DT a) (JJ big) (JJ old) (NN dog)) (VP (VBD walked)) (. .)) )
"""


def trees_in(text):
    return list(read_trees(Source("t.ptb", text), fstlang.Tree))


def test_every_atis_count():
    grammar = fstlang.load(data("corpora", "atis", "atis.cfg"))
    lines = data("corpora", "atis", "atis_sentences.txt").read_text(encoding="utf-8").splitlines()
    cases = [line.split(" : ") for line in lines if line[:1].isdigit()]
    assert len(cases) == 98 and [grammar.count(text) for _, text in cases] == [int(count) for count, _ in cases]


@pytest.mark.filterwarnings("ignore::fstlang.FstlangWarning")
@pytest.mark.parametrize("name", ["feat0", "feat1", "simple-sem", "sql0", "sql1"])
def test_feature_grammars_agree_with_nltk(name):
    nltk, path = need_module("nltk"), data("corpora", "nltk-grammars", f"{name}.fcfg")
    grammar = fstlang.load(path)
    theirs = nltk.FeatureChartParser(nltk.grammar.FeatureGrammar.fromstring(path.read_text(encoding="utf-8")))
    sentences = [words for text in grammar.sample(20, seed=0) if len(words := text.split()) < 10]
    chance = random.Random(0)
    assert len(sentences) > 5
    for words in [*sentences, *(chance.sample(words, len(words)) for words in sentences)]:
        expected, found = list(theirs.parse(words)), grammar.parse(words)
        assert len(found) == len(expected), words
        meanings = [meaning for tree in found for meaning in tree.meanings()] if "feat" not in name else []
        if name == "simple-sem":
            assert [*map(nltk.sem.Expression.fromstring, meanings)] == [tree.label()["SEM"] for tree in expected]
        elif meanings:
            assert set(meanings) == {" ".join(filter(None, tree.label()["SEM"])) for tree in expected}


def test_the_corners_of_nltk_notation(here):
    text = "# note\n% start S\nA/B->'#' | \nS -> A/B \"o'clock\" \\\n  A/B # more\n"
    for variant in (text, "\ufeff" + text.replace("\n", "\r\n").rstrip(), text.replace(" ", "\xa0")):
        assert str(fstlang.load(here("g.cfg", variant)).best("# o'clock")) == "(S (A/B #) o'clock (A/B))"
    shared = "S -> X[A=[N=1], B=[N=?n]] Y[N=?n]\nX[A=(1)[P=3], B->(1)] -> 'x'\nY[N=1, P=3] -> 'y'\nY[N=2] -> 'z'"
    grammar = fstlang.load(here("g.fcfg", shared))
    assert grammar.accepts("x y") and not grammar.accepts("x z")


def test_slips_in_nltk_files_are_warnings(here):
    with pytest.warns(fstlang.FstlangWarning, match=r"(?s)g.fcfg:1:9.*NMU.*did you mean NUM.*no rule defines VPP"):
        grammar = fstlang.load(here("g.fcfg", "S -> NP[NMU=a] | VPP\nNP[NUM=b] -> 'x'\nVP[NUM=a] -> 'y'"))
    assert grammar.accepts("x")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("g.pcfg", "S -> 'a' [0.5] | 'b' [0.6]", "1:1: error: the probabilities of S add up to 1.1"),
        ("g.cfg", "S -> 'a\nS = 'b'", r"(?s)1:6: error.*2:3: error: expected ->"),
        ("g.cfg", "S -> NP[NUM=sg]", "ends in .fcfg"),
        ("g.cfg", "# nothing", "holds no rules"),
        ("g.fcfg", "S -> A[SEM=<f>]\nA[SEM=<f>] -> 'a'", "1:6: error: SEM holds lambda terms.*not supported"),
        ("g.fcfg", "S[SEM=<([x],[dog(x)])>] -> 'a'", "DRS"),
        ("g.fcfg", "S[SEM=<bo(f,@x)>] -> 'a'", "@x is not supported"),
        ("g.fcfg", "S[F={a, b}] -> 'a'", "sets as values are not supported"),
        ("g.fcfg", "S -> ?x[F=a]", "not supported"),
        ("g.ptb", "(ROOT (S (NN a))\n(ROOT (NN b))", "1:1: error: this tree is not closed"),
        ("g.ptb", "(S (NN a)))", "1:11: error: `\\)` stands outside"),
    ],
)
def test_faulty_files(here, name, text, message):
    with pytest.raises(fstlang.FstlangError, match=message):
        fstlang.load(here(name, text))


def test_treebanks_lose_traces_and_function_tags():
    assert (
        str(trees_in("A title\n# a note (x)\n" + TREEBANK)[0])
        == "(ROOT (S (NP (DT the) (NN dog)) (VP (VBD barked)) (. .)))"
    )
    assert trees_in("(X (-LRB- -LRB-))")[0].words() == ["("]


def learned(here, settings=""):
    here("t.ptb", TREEBANK)
    return fstlang.compile(f'grammar Learned from treebank "t.ptb" {settings}')


def test_a_plain_treebank_grammar_has_relative_frequencies(here):
    grammar = learned(here, "{ vertical = 1  horizontal = all  refine = false  smooth = false }")
    # NP -> DT NN, the, dog, VP -> VBD, barked
    assert grammar.probability("the dog barked.") == pytest.approx(2 / 4 * 3 / 4 * 3 / 4 * 2 / 3 * 1 / 3)
    assert not grammar.accepts("the big big old dog barked .") and not grammar.accepts("the dog jumped .")
    assert learned(here, "{ horizontal = 0  smooth = false }").accepts("the big big old dog barked .")


def test_a_learned_grammar_generalises_and_gives_plain_trees(here):
    nltk, grammar = need_module("nltk"), learned(here)
    assert [grammar.best(tree.words()) for tree in trees_in(TREEBANK)] == trees_in(TREEBANK)
    (tree,) = grammar.parse("The old big cat jumped.")
    assert str(tree) == "(ROOT (S (NP (DT The) (JJ old) (JJ big) (NN cat)) (VP (VBD jumped)) (. .)))"
    assert str(grammar.best("the barked dog .", tags=["DT", "NN", "VBD", None])).count("(NN barked)") == 1
    words = ["the", "old", "dog", "chased", "a", "cat", "."]
    theirs = next(nltk.ViterbiParser(nltk.PCFG.fromstring(as_pcfg(grammar).decode())).parse(words))
    assert grammar.best(words).probability == pytest.approx(theirs.prob())


def test_scores():
    gold, guess = trees_in("""
        (ROOT (S (NP (N a) (N b)) (VP (V c) (PRT (R d)) (NP (N e))) (. .)))
        (ROOT (S (NP (N a)) (VP (V b) (V c) (ADVP (R d)) (NP (N e) (. .)))))""")
    scores, unparsed = parseval(gold, guess), parseval(gold, None)
    assert (scores.brackets.precision, scores.brackets.recall, scores.tags.value) == (0.6, 0.6, 0.8)
    both = Overlap.summed([scores.brackets, unparsed.brackets])
    assert (both.precision, both.recall, both.f1) == (0.6, 0.3, 0.4)
    assert unparsed.tags == (0, 5) and not unparsed.is_exact and not scores.is_exact and parseval(gold, gold).is_exact


def test_compiled_files_are_the_same_each_time_and_keep_everything(here):
    body = 'S -> nsubj:N[n=?x] head:V[n=?x] { $V($N) }\nN[n=a] -> "cats"\nV[n=a] -> "purr"'
    fstlang.save(grammar_of(body), "a.fstc")
    fstlang.save(fstlang.load("a.fstc"), "b.fstc")
    assert np.array_equal(np.fromfile("a.fstc", np.uint8), np.fromfile("b.fstc", np.uint8))
    tree = fstlang.load("b.fstc").best("cats purr")
    assert tree.meanings() == ["purr(cats)"] and tree.dependencies()[0].relation == "nsubj"


def test_crafted_tables_are_refused_or_harmless():
    record = grammar_of('S -> S S [0.3] | A "b" [0.7]\nA -> "" [0.5] | "a" [0.25] | S [0.25]').to_record()
    chance, refused = random.Random(0), 0
    for _ in range(300):
        crafted = copy.deepcopy(record)
        array = crafted["tables"][chance.choice(["rules", "entries", "chances", "entry_chances"])]
        array[chance.randrange(len(array))] = chance.choice([-2, -1, 0, 1, 2, 3, 4, 10**6])
        try:
            chart = Grammar.from_record("G", crafted).chart("a b b")
        except ValueError:
            refused += 1
        else:
            assert bool(chart.count()) == (next(chart.trees(), None) is not None)
    assert 0 < refused < 300


@pytest.mark.parametrize("suffix", ["cfg", "fcfg"])
@pytest.mark.parametrize(
    ("rules", "hint"),
    [
        ("S → 'a'", "the arrow is written ->"),
        ("S -> ‘a’", "straight quotes"),
        ("S -> 'a", "not closed"),
        ("S -> 'a'\n | 'b'", "end the line above"),
        ("S -> (S) 'a'", "no optional or repeated parts"),
        ("S -> 'a' [0,5]", "a decimal with a point"),
    ],
)
def test_rules_copied_from_a_book_get_the_right_hint(here, suffix, rules, hint):
    with pytest.raises(fstlang.FstlangError, match=hint):
        fstlang.load(here(f"g.{suffix}", rules))


def test_connectives_may_be_words_as_in_nltk(here):
    logic = need_module("nltk").sem.Expression.fromstring
    written = "some x.(not order(x) and (big(x) or cat(x)) implies dog(x) iff elk(x))"
    source = here("g.fcfg", f"S[SEM=?s] -> A[SEM=?s]\nA[SEM=<{written}>] -> 'a'")
    (meaning,) = fstlang.load(source).best("a").meanings()
    assert logic(meaning) == logic(written)


def test_a_part_of_speech_stays_whole(here):
    tree = "(TOP (S (NP-SBJ-1 (N-SG dog)) (VP=2 (V^PRS barks) (A=B loud) (^X now))))"
    grammar = fstlang.load(here("a.ptb", tree))
    assert str(grammar.best("dog barks loud now")) == "(TOP (S (NP (N-SG dog)) (VP (V^PRS barks) (A=B loud) (^X now))))"
