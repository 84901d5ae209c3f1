"""Deleted interpolation (Jelinek and Mercer 1980): the weights of the orders, fitted by EM to held-out text.

An iteration takes time in proportion to that text times the order.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from fstlang.base.diagnostics import FstlangError
from fstlang.models.ngram.counts import Counts, numbered_sentences
from fstlang.models.ngram.trie import START, UNKNOWN

EM_ITERATIONS = 200
CONVERGED = 1e-6
LEAST_LAMBDA = 1e-6  # so that a small held-out text cannot rule out what it happens to lack


def fitted_weights(counts: Counts, sentences: Iterable[Sequence[str]], *, is_open: bool) -> tuple[float, ...]:
    """The highest order's weight comes first, and last that of the uniform distribution."""
    trie = counts.trie
    spellings, numbers, depths = numbered_sentences(sentences, counts.folds_case)
    words = np.array([trie.number_of.get(word, UNKNOWN) for word in spellings])[numbers]
    predicted = (words != START) & ((words != UNKNOWN) | is_open)
    if not predicted.any():
        raise FstlangError("the held-out text holds no sentences", hint="give some text that is not in the corpus")
    values = counts.values * (trie.words != START)
    totals = np.bincount(trie.parents, values, len(values))
    # For each length and token: its relative frequency, and whether its context was seen at all.
    frequencies, applies = [], []
    contexts = np.zeros(len(words), np.int32)
    for length in range(1, trie.order + 1):
        nodes = trie.find(length, contexts, words)
        applies.append(((contexts >= 0) & (totals[contexts] > 0))[predicted])
        frequencies.append(np.where(nodes >= 0, values[nodes] / np.maximum(totals[contexts], 1), 0)[predicted])
        contexts = np.where(depths > 1, np.roll(nodes, 1), -1)
    # Each order takes a share of what the higher ones leave.
    lambdas = np.full(trie.order, 0.5)
    for _ in range(EM_ITERATIONS):
        mixed = [np.full(predicted.sum(), 1 / (len(trie.vocabulary) - 2 + is_open))]
        for share, frequency, has in zip(lambdas, frequencies, applies, strict=True):
            mixed.append(share * frequency + (1 - share * has) * mixed[-1])
        before, reaching = lambdas.copy(), np.ones(len(mixed[0]))
        for at in reversed(range(trie.order)):
            taken = reaching * before[at] * frequencies[at] / mixed[at + 1]
            if offered := reaching @ applies[at]:
                lambdas[at] = np.clip(taken.sum() / offered, LEAST_LAMBDA, 1 - LEAST_LAMBDA)
            reaching -= taken
        if np.abs(lambdas - before).max() < CONVERGED:
            break
    left = np.cumprod([1, *(1 - lambdas[::-1])])
    return tuple((left * [*lambdas[::-1], 1]).tolist())
