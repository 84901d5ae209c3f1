"""Estimating an HMM by counting, after TnT (Brants 2000), with Witten-Bell smoothing (Witten and Bell 1991).

The corpus must not be empty. Time is O(words) for the counts, and O(distinct words x tags) to smooth the emissions.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from fstlang.models.tagger.corpus import Corpus
from fstlang.models.tagger.decoding import NO_BEAM, Potentials, Trigrams
from fstlang.models.tagger.hmm.model import ANY_WORD, Guesser, HiddenMarkovModel, classes_of
from fstlang.models.tagger.profile import Profile
from fstlang.models.tagger.sparse import EDGE, Floats, Sparse, logarithm
from fstlang.text.spans import marks_spans, valid_steps
from fstlang.text.units import Words

RARE = 20  # words seen no more often than this stand in for unseen ones
CLASS_SMOOTHING = 3.0
WORD_SMOOTHING = 0.3
STEP_SMOOTHING = 4.0
LEAST_SHARE = 1e-3  # of a row's likeliest tag; rarer guesses are left out
MOST_GUESSES = 20  # decoding a run of unknown words is cubic in this, however many tags there are
BEAM = 8.0
# An invalid BIO transition keeps this probability, so that a word seen only inside names still has a path.
INVALID_STEP = 1e-12


def learn_hmm(
    profile: Profile, corpus: Corpus, order: int, *, smooths: bool, symbols: tuple[str, ...] = ()
) -> HiddenMarkovModel:
    number_of = {tag: number for number, tag in enumerate(profile.tags)}
    transitions, contexts = _steps(corpus, number_of, order, STEP_SMOOTHING if smooths else 0)
    lexicon = {word: {number_of[tag]: count for tag, count in tags.items()} for word, tags in corpus.lexicon.items()}
    guesser = Guesser((), {})
    if smooths and profile.method == "hmm":
        counts, guesser = _smoothed_counts(lexicon, profile)
    else:
        counts = [(np.array(list(tags)), np.array(list(tags.values()), float)) for tags in lexicon.values()]
    tags, weights = (np.concatenate(column) for column in zip(*counts, strict=True))
    rows = np.repeat(np.arange(len(counts)), [len(row) for row, _ in counts])
    emissions = Sparse.of(len(counts) + 1, rows, tags, logarithm(weights / np.bincount(tags, weights)[tags]))
    scores = Potentials(emissions, transitions, contexts, BEAM if guesser.classes else NO_BEAM)
    return HiddenMarkovModel(replace(profile, vocabulary=tuple(lexicon)), scores, guesser, symbols)


def random_hmm(profile: Profile, sentences: Sequence[Words], seed: int) -> HiddenMarkovModel:
    """A start for Baum-Welch when there are no tags at all. The noise breaks the symmetry between states."""
    generator = np.random.default_rng(seed)
    frequencies = Counter(word for words in sentences for word in words)
    frequencies[ANY_WORD] = 1

    def row(weights: Mapping[str, int]) -> dict[str, float]:
        drawn = generator.uniform(0.5, 1.5, len(weights)) * list(weights.values())
        return dict(zip(weights, (drawn / drawn.sum()).tolist(), strict=True))

    transitions = {state: row(dict.fromkeys(profile.tags, 1)) for state in (EDGE, *profile.tags)}
    return HiddenMarkovModel.from_tables(profile, transitions, {state: row(frequencies) for state in profile.tags})


def _steps(
    corpus: Corpus, number_of: Mapping[str, int], order: int, smoothing: float
) -> tuple[Floats, Trigrams | None]:
    edge, width = len(number_of), len(number_of) + 1
    padded = [edge, edge]
    for sentence in corpus.sentences:
        padded += [*map(number_of.__getitem__, sentence.tags), edge, edge]
    text = np.array(padded)
    is_step = (text[1:-1] != edge) | (text[2:] != edge)
    first, second, third = text[:-2][is_step], text[1:-1][is_step], text[2:][is_step]
    pairs = np.bincount(second * width + third, minlength=width * width).reshape(width, width)
    single = pairs.sum(0) / pairs.sum() * np.ones((width, 1))
    if marks_spans(number_of):
        single[~np.array(valid_steps(list(number_of)))] *= INVALID_STEP
        single /= single.sum(1, keepdims=True)
    unseen = smoothing * (pairs > 0).sum(1, keepdims=True)
    bigram = (pairs + unseen * single) / (pairs.sum(1, keepdims=True) + unseen)
    if order == 2:
        return logarithm(bigram), None
    triples, counts = np.unique((first * width + second) * width + third, return_counts=True)
    histories, context, kinds = np.unique(triples // width, return_inverse=True, return_counts=True)
    totals = np.bincount(context, counts) + smoothing * kinds
    backoffs = smoothing * kinds / totals
    trigram = counts / totals[context] + backoffs[context] * bigram.flat[triples % (width * width)]
    numbers = np.full((width, width), -1, np.int32)
    numbers.flat[histories] = np.arange(len(histories))
    followers = Sparse.of(len(histories), context, triples % width, logarithm(trigram))
    return logarithm(bigram), Trigrams(numbers, logarithm(backoffs), followers)


def _smoothed_counts(
    lexicon: Mapping[str, Mapping[int, int]], profile: Profile
) -> tuple[list[tuple[np.ndarray, Floats]], Guesser]:
    """For each word and then each class, its tags and how often each would be seen with it."""
    tags = profile.tags
    usual = {word: tags[next(iter(counts))] for word, counts in lexicon.items()}
    totals = {word: sum(counts.values()) for word, counts in lexicon.items()}
    rare = max(RARE, min(totals.values()))
    chains = {word: classes_of(word, usual, profile.lemmatizer.morphology) for word in lexicon}
    seen: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    members: Counter[str] = Counter()
    wider: dict[str, str] = {}
    for word, counts in lexicon.items():
        if totals[word] <= rare:
            members.update(chains[word])
            wider.update(zip(chains[word][1:], chains[word], strict=False))
            for name in chains[word]:
                for tag, count in counts.items():
                    seen[name][tag] += count / totals[word]

    def blended(counts: Mapping[int, float], prior: Floats, strength: float) -> Floats:
        shares = prior * strength
        shares[list(counts)] += list(counts.values())
        return shares / shares.sum()  # type: ignore[no-any-return]

    def row(shares: Floats, mass: float, kept: Sequence[int] = ()) -> tuple[np.ndarray, Floats]:
        likely = shares >= shares.max() * LEAST_SHARE
        likely[np.argsort(-shares, kind="stable")[MOST_GUESSES:]] = False
        likely[list(kept)] = True
        return np.flatnonzero(likely), shares[likely] * mass

    # A wider class is met before any narrower one. A class of one word says nothing that the word does not.
    guesses = {ANY_WORD: blended(seen[ANY_WORD], np.full(len(tags), 1 / len(tags)), 1)}
    for name, parent in wider.items():
        if members[name] > 1:
            guesses[name] = blended(seen[name], guesses[parent], CLASS_SMOOTHING)
    rows, new_words = [], Counter[str]()
    for word, counts in lexicon.items():
        narrowest = next(name for name in reversed(chains[word]) if name in guesses)
        new_words[narrowest] += totals[word] == 1
        rows.append(row(blended(counts, guesses[narrowest], WORD_SMOOTHING), totals[word], list(counts)))
    rows += [row(shares, new_words[name] + 0.1) for name, shares in guesses.items()]
    return rows, Guesser(tuple(guesses), usual)
