"""Tables and settings as course notes have them, against the textbook's numbers, NLTK and brute force."""

import json
import math
import random
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from nltk.probability import FreqDist, LaplaceProbDist, WittenBellProbDist
from nltk.text import TokenSearcher
from support import ROOT, errors_of, need_module, run

import fstlang
from fstlang.models.tagger.exports import write
from fstlang.models.tagger.tables import explain_tags

NGRAMS = ROOT / "examples" / "ngrams"
RACE = """{
    start { TO 1 }
    transitions {
        TO: VB 0.83  NN 0.00047
        VB: NR 0.0027
        NN: NR 0.0012
        NR: NR 0.1
    }
    emissions {
        TO: to 1
        VB: race 0.00012
        NN: race 0.00057
        NR: tomorrow 1
    }
}"""


def test_an_unnormalized_hmm_gives_the_textbooks_products():
    model = fstlang.compile(f"tagger Race unnormalized {RACE}")
    for trellis in (m.trellis("to race tomorrow") for m in (model, fstlang.compile(write(model).decode()))):
        assert trellis.path == ["TO", "VB", "NR"]
        assert trellis.best == pytest.approx(0.83 * 0.00012 * 0.0027)
        assert trellis.total - trellis.best == pytest.approx(0.00047 * 0.00057 * 0.0012)
    assert "unnormalized" in errors_of(f"tagger Race {RACE}")[0].hint
    assert "only the written tables" in errors_of("tagger T unnormalized { default = NN }")[0].message


def test_a_grid_gives_the_textbooks_add_one_table():
    model = fstlang.load(NGRAMS / "restaurant.fstl")
    assert model.probability("want", "i") == pytest.approx(828 / 3979)
    assert model.probability("to", "i") == pytest.approx(1 / 3979)
    assert model.probability("unlisted", "i") == pytest.approx(1 / 3979)
    assert [round(model.adjusted_count(pair)) for pair in ("i want", "want to", "to eat")] == [527, 238, 430]


@pytest.mark.parametrize(
    "grid",
    ["\ta\tb\na\t1\t3\nb\t\t0\n", "\ufeff,a,b\r\na,1,3\r\nb,0,0\r\n", "  a b\na 1 3\nb 0 0\n", "w;a;b\na;1;3\nb;0;0"],
)
@pytest.mark.parametrize(("smoothing", "peer"), [("add_one", LaplaceProbDist), ("witten_bell", WittenBellProbDist)])
def test_a_stated_vocabulary_is_nltks_bins(here, grid, smoothing, peer):
    here("grid.txt", grid), here("words.tsv", "a\t4\nb\t7\n")
    model = fstlang.compile(f'ngram N {{ counts = "grid.txt", "words.tsv"  vocabulary = 50  smoothing = {smoothing} }}')
    wanted = peer(FreqDist("abbb"), bins=50)
    assert [model.probability(word, "a") for word in "abc"] == pytest.approx([wanted.prob(word) for word in "abc"])
    assert model.probability("a", "b") == pytest.approx(1 / 57 if smoothing == "add_one" else 1 / 50)


def test_a_grids_title_and_margins_are_no_words(here):
    here("grid.tsv", "Bigram counts\n\n\ta\tb\tTotal\na\t1\t3\t10\nb\t2\t0\t5\nTotal\t3\t3\t15\n")
    counts = fstlang.compile('ngram N { counts = "grid.tsv" }').counts
    assert dict(counts.items()) == {"a": 10, "b": 5, "a a": 1, "a b": 3, "b a": 2}


def test_faults_of_a_grid(here):
    here("grid.tsv", "\ta\tb\na\t1\t3\nb\t-2\t0\n")
    assert errors_of('ngram N { counts = "grid.tsv" }')[0].place.line == 3
    here("grid.tsv", "\ta\tb\na\t1\t3\nb\t2\t0\n")
    assert "2 are counted" in errors_of('ngram N { counts = "grid.tsv"  vocabulary = 1 }')[0].message


def test_a_new_kind_of_fish_gets_all_the_unseen_mass():
    fish = fstlang.load(NGRAMS / "fish.fstl")
    assert (fish.probability("catfish"), fish.probability("trout")) == pytest.approx((3 / 18, 1 / 27))
    assert fish.perplexity(["catfish"]) == pytest.approx(6)
    assert sum(fish.distribution().values()) == pytest.approx(1)
    assert {len(words) for words in fish.sample(5, seed=1)} == {1}


@pytest.mark.parametrize("pattern", ["<l.*>{3,}", "<a> (<.*>) <man>", "<.*> <.*> <man>", "(?:<a|lo>)+ <[lm].+>?"])
def test_token_patterns_find_what_nltk_finds(pattern):
    words = random.Random(0).choices(["a", "man", "lo", "la", "lol", "wise"], k=400)
    found = [(match.groups[0] if match.groups else match) for match in fstlang.search(pattern, words)]
    assert [match.text.split() for match in found] == TokenSearcher(words).findall(pattern) != []
    assert all(words[match.start : match.end] == match.text.split() for match in found)


def test_groups_and_edges_of_token_patterns():
    done = run("search", "-e", "^(<[A-Z].*>) (<very>)? (<.*>)+ <\\.>$", "So it goes. 3 it does.", "--format", "json")
    assert [g and g["text"] for g in json.loads(done.stdout.splitlines()[0])["groups"]] == ["So", None, "goes"]
    for pattern in (
        "<a",
        "<a> b",
        "(<a>",
        "<a>*",
        "<a>+?",
        "<(>",
        "<a>{3,2}",
        "^<a>|<b>",
        "<a>{999999}",
        "(" * 99 + "<a>",
    ):
        with pytest.raises(fstlang.FstlangError) as caught:
            fstlang.search(pattern, "a")
        assert caught.value.diagnostics[0].place


def test_a_memm_looks_two_tags_back(train):
    sentences = [[(first, first.upper()), ("x", "X"), ("y", last)] for first, last in [("a", "P"), ("b", "Q")] * 10]
    model = train("method = memm  order = 3  features { word }", sentences)
    assert train("method = memm  features { word }", sentences).evaluate(sentences).words.right == 50
    assert fstlang.from_bytes(fstlang.to_bytes(model)).evaluate(sentences).words.right == 60
    words, scores, size = ["b", "x", "y", "y"], model.scores, len(model.tags)
    offsets, rows = model.rows_of([words])

    def probability(tags):
        history, total = [size, size, *tags], 1
        for at, tag in enumerate(tags):
            sums = scores.transitions[history[at + 1], :size].copy()
            context = scores.contexts.numbers[history[at], history[at + 1]]
            for follower, weight in scores.contexts.followers.row(context) if context >= 0 else ():
                sums[follower] = weight
            for other, weight in (cell for row in rows[offsets[at] : offsets[at + 1]] for cell in scores.rows.row(row)):
                sums[other] += weight
            total *= math.exp(sums[tag]) / np.exp(sums).sum()
        return total

    trellis = model.trellis(words)
    assert (trellis.best, trellis.total) == pytest.approx((max(map(probability, product(range(size), repeat=4))), 1))
    assert "after B X" in str(explain_tags(model, "b x y"))


@pytest.mark.parametrize("method", ["naive_bayes", "memm  order = 3"])
def test_the_cutoff_drops_rare_features(train, method):
    sentences = [[("a", "A")]] * 3 + [[("b", "B")]] * 2 + [[("c", "C")]] * 4
    model = train(f"method = {method}  min_count = 3  features {{ word }}", sentences)
    assert {values[0] for _, values in model.features.described(slice(None))} == {"", "a", "c"}


def test_an_svm_has_the_weights_of_scikit_learns(train, toy_sentences):
    svm = need_module("sklearn.svm")
    model = fstlang.from_bytes(fstlang.to_bytes(train("method = svm  c = 0.5  iterations = 1000  features { word }")))
    words, tags = zip(*(pair for pairs in toy_sentences for pair in pairs), strict=True)
    known = sorted(set(words))
    peer = svm.LinearSVC(C=0.5).fit(np.array(words)[:, None] == np.array(known), tags)
    margins = np.exp(peer.decision_function(np.eye(len(known))))
    for word, row in zip(known, margins / margins.sum(1, keepdims=True), strict=True):
        assert model.posteriors([word])[0] == pytest.approx(dict(zip(peer.classes_, row, strict=True)), abs=0.01)


def test_a_split_is_the_front_of_a_seeded_shuffle():
    shuffled = list(range(50))
    random.Random(7).shuffle(shuffled)
    assert fstlang.split(range(50), 0.2, 7) == (sorted(shuffled[10:]), sorted(shuffled[:10]))


@pytest.mark.parametrize(
    ("header", "unit"), [("", "line {0}\n"), ("word\ttag\n", "a\tA\nb{0}\tB\n\n"), ("", "(S (N a)\n   (V b{0}))\n")]
)
def test_the_split_command_keeps_units_whole(here, header, unit):
    units = [unit.format(number) for number in range(20)]
    here("all.txt", "\ufeff" + (header + "".join(units)).replace("\n", "\r\n"))
    assert run("split", "all.txt", "--train", "a.txt", "--test", "b.txt", "--seed", 3).stdout == "train\t18\ntest\t2\n"
    parts = [Path(name).read_text() for name in ("a.txt", "b.txt")]
    assert parts == [header + "".join(part) for part in fstlang.split(units, seed=3)]


def test_the_split_command_writes_over_no_input(here):
    here("all.txt", "a\nb\n")
    assert "one of the inputs" in run("split", "all.txt", "--train", "a.txt", "--test", "all.txt", status=1).stderr
    assert not Path("a.txt").exists()
