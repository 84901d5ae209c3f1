import math
from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import need_module

import fstlang
from fstlang.fst.transducer import Transducer
from fstlang.models.tagger.exports import write
from fstlang.models.tagger.hmm.model import HiddenMarkovModel
from fstlang.models.tagger.profile import Profile
from fstlang.models.tagger.tables import score_text

STATES, SYMBOLS = ("A", "B", "C"), ("x", "y", "z")


def random_model(seed, *, zeros=False, ends=False):
    generator = np.random.default_rng(seed)

    def row(names):
        drawn = generator.random(len(names)) * (generator.random(len(names)) > 0.3 * zeros)
        drawn[generator.integers(len(names))] += 0.1
        return dict(zip(names, drawn / drawn.sum(), strict=True))

    transitions = {"": row(STATES), **{state: row(STATES + ("",) * ends) for state in STATES}}
    return HiddenMarkovModel.from_tables(Profile("M", "hmm", STATES), transitions, {s: row(SYMBOLS) for s in STATES})


def joint(model, words, path):
    steps = pairwise(["", *path, *[""] * model.has_end])
    emitted = math.prod(model.emissions[tag].get(word, 0) for word, tag in zip(words, path, strict=True))
    return emitted * math.prod(model.transitions[before].get(tag, 0) for before, tag in steps)


def check_against_paths(model, words, paths):
    trellis, total = model.trellis(words), sum(paths.values())
    assert (trellis.total, trellis.best) == pytest.approx((total, max(paths.values())), rel=1e-9, abs=0)
    [tags] = model.labels_many([words])
    if not total:
        assert (tags, trellis.path) == (["+?"] * len(words), [])
        return
    assert paths[tuple(tags)] == paths[tuple(trellis.path)] == pytest.approx(max(paths.values()), rel=1e-9, abs=0)
    shares = [
        [sum(p for path, p in paths.items() if path[at] == tag) for tag in model.tags] for at in range(len(words))
    ]
    assert trellis.posteriors == pytest.approx(np.array(shares) / total)
    assert (trellis.forward * trellis.backward).sum(1) / total == pytest.approx(1)


@given(st.integers(0, 10**6), st.lists(st.sampled_from(SYMBOLS), min_size=1, max_size=5), st.booleans())
def test_against_every_path(seed, words, ends):
    model = random_model(seed, zeros=True, ends=ends)
    check_against_paths(model, words, {p: joint(model, words, p) for p in product(STATES, repeat=len(words))})


def test_trigrams_against_counting(train):
    generator = np.random.default_rng(1)
    sentences = [
        [(generator.choice(SYMBOLS), generator.choice(STATES)) for _ in range(size)] for size in [1, 2, 4] * 15
    ]
    model = train("method = hmm  smoothing = none", sentences)

    def triples(tags):
        return zip(["", "", *tags], ["", *tags, ""], [*tags, ""], strict=False)

    steps = Counter(triple for pairs in sentences for triple in triples([tag for _, tag in pairs]))
    histories, emitted = Counter(step[:2] for step in steps.elements()), Counter(p for s in sentences for p in s)
    tags = Counter(tag for _, tag in emitted.elements())
    for words in (["x"], ["x", "z"], ["y", "y", "x", "z"]):
        paths = {
            path: math.prod(steps[step] / max(histories[step[:2]], 1) for step in triples(path))
            * math.prod(emitted[pair] / tags[pair[1]] for pair in zip(words, path, strict=True))
            for path in product(STATES, repeat=len(words))
        }
        check_against_paths(model, words, paths)


@pytest.mark.parametrize("order", [2, 3])
def test_a_smoothed_model_is_a_distribution_and_its_transducer_agrees(train, order):
    model = train(f"method = hmm  order = {order}")
    for row in (*model.transitions.values(), *model.emissions.values()):
        assert sum(row.values()) == pytest.approx(1)
    if contexts := model.scores.contexts:
        for before, tag in np.argwhere(contexts.numbers >= 0):
            number = contexts.numbers[before, tag]
            scores = dict(enumerate(model.scores.transitions[tag] + contexts.backoffs[number]))
            assert sum(map(math.exp, (scores | dict(contexts.followers.row(number))).values())) == pytest.approx(1)
    words = ["Ada", "can", "back", "the", "race"]
    [(tags, weight)] = Transducer(model.as_table()).parser.weighted(" ".join(words), 1)
    assert (tags, -weight) == ("NNP MD VB DT NN", pytest.approx(model.trellis(words).log_best, abs=1e-3))


def test_unknown_words_go_by_their_spelling(train):
    words = {"NN": "kindness darkness fitness", "VBD": "raced booked tried", "NNP": "Ada Fred Bess", "CD": "12 3.5 7"}
    model = train("method = hmm", [[(word, tag)] for tag, listed in words.items() for word in listed.split()])
    assert model.labels_many([["sadness"], ["jumped"], ["Zoe"], ["1,000"]]) == [["NN"], ["VBD"], ["NNP"], ["CD"]]


def test_a_large_tag_set_keeps_the_trellis_of_unknown_words_small(train):
    model = train("method = hmm", [[(f"w{n}", f"T{n}"), (f"v{n}", f"T{n * 7 % 300}")] for n in range(300)])
    assert len(model.trellis(["some", "new", "words", "here"]).cells) < 2000


def peer_of(model, iterations=1):
    peer = need_module("hmmlearn.hmm").CategoricalHMM(3, n_iter=iterations, tol=-1, init_params="", n_features=3)
    peer.startprob_ = np.array([model.transitions[""][state] for state in STATES])
    peer.transmat_ = np.array([[model.transitions[before][state] for state in STATES] for before in STATES])
    peer.emissionprob_ = np.array([[model.emissions[state][word] for word in SYMBOLS] for state in STATES])
    return peer


def test_long_input_against_hmmlearn():
    model, drawn = random_model(3), np.random.default_rng(3).integers(3, size=(50_000, 1))
    peer, trellis = peer_of(model), model.trellis([SYMBOLS[number] for number in drawn[:, 0]])
    assert trellis.total == 0
    assert (trellis.log_total, trellis.log_best) == pytest.approx((peer.score(drawn), peer.decode(drawn)[0]))
    assert np.allclose(trellis.posteriors, peer.predict_proba(drawn), atol=1e-6)


def test_baum_welch_against_hmmlearn():
    model, lengths = random_model(4), [1, 7, 30, 200]
    drawn = np.random.default_rng(4).integers(3, size=(sum(lengths), 1))
    sentences = [[SYMBOLS[n] for n in part[:, 0]] for part in np.split(drawn, np.cumsum(lengths)[:-1])]
    ours, theirs = peer_of(model.reestimate(sentences, 6)), peer_of(model, 6).fit(drawn, lengths)
    for table in ("startprob_", "transmat_", "emissionprob_"):
        assert getattr(ours, table) == pytest.approx(getattr(theirs, table))


@given(st.integers(0, 10**6), st.booleans())
def test_baum_welch_never_lowers_the_likelihood(seed, ends):
    model, sentences = random_model(seed, ends=ends), [list("xxyzx"), list("zzy"), list("x")]
    models = [model, model.reestimate(sentences, 1), model.reestimate(sentences, 3)]
    likelihoods = [sum(map(each.log_probability, sentences)) for each in models]
    assert likelihoods == sorted(likelihoods)


def test_learning_with_no_tags_at_all(here):
    here("text.txt", "the cat a dog the dog\na cat the cat\n" * 5)
    model = fstlang.compile('tagger T { untagged = "text.txt"  states = 2  iterations = 60 }')
    [[first, second, third, fourth]] = model.labels_many([["a", "dog", "the", "cat"]])
    assert first == third != second == fourth


def test_untagged_text_adds_to_a_corpus(train, here):
    here("text.txt", "the zebra can race\n")
    model = train('untagged = "text.txt"  iterations = 2')
    assert model.labels_many([["Ada", "saw", "Grace"]]) == [["NNP", "VBD", "NNP"]]
    assert model.probability("the zebra can race") > train("order = 2").probability("the zebra can race")


def test_baum_welch_names_an_impossible_word():
    with pytest.raises(fstlang.FstlangError, match="sentence 2 has probability zero at `q`"):
        random_model(1).reestimate([["x"], ["x", "q"]])


def test_a_learned_chain(train):
    chain = train("method = markov  smoothing = none", [[("-", tag) for tag in tags] for tags in ("aab", "ab")])
    assert chain.probability(list("aab")) == pytest.approx(1 * 1 / 3 * 2 / 3 * 1)


@given(st.integers(0, 10**6), st.booleans())
def test_exported_tables_compile_to_the_same_model(seed, ends):
    model = random_model(seed, zeros=True, ends=ends)
    again = fstlang.compile(write(model).decode())
    assert again.probability(list("xyz")) == pytest.approx(model.probability(list("xyz")))


@pytest.mark.parametrize(
    ("number", "power", "text"),
    [(1.512, -2, "0.01512"), (2.5, -900, "2.5e-900"), (1, -400, "1e-400"), (3, 500, "3e500")],
)
def test_scores_print_beyond_the_range_of_floats(number, power, text):
    assert score_text(math.log(number) + power * math.log(10)) == text
    assert score_text(-math.inf) == "0"
