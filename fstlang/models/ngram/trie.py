"""A set of n-grams as a trie in sorted arrays (Pauls and Klein 2011).

Building it takes one sort for each order, and finding an n-gram one binary search for each word.
Node 0 is the empty n-gram. Then come the unigrams, the bigrams and so on, each order sorted by context and word, so
that a context's children are a sorted run. Every word of the vocabulary is a unigram: word `w` is node `w + 1`.
With an n-gram, the set holds its context (all but the last word) and its suffix (all but the first).
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from fstlang.base import interrupts
from fstlang.base.limits import too_large
from fstlang.base.model import Record, require, stored_array, stored_texts
from fstlang.base.symbols import nfc
from fstlang.models.ngram import limits

SLOW_TO_SORT = 1_000_000
MARKERS = ("<unk>", "<s>", "</s>")
UNKNOWN, START, END = range(3)

Nodes = NDArray[np.int32]
Integers = NDArray[np.integer]


def normal_form(text: str, fold_case: bool) -> str:
    return nfc(str.casefold(text) if fold_case else text)


def without_edges(words: Sequence[str]) -> Sequence[str]:
    """A sentence may come with its own <s> and </s>, and padded for a higher order with several of each."""
    first, last = 0, len(words)
    while first < last and words[first] == MARKERS[START]:
        first += 1
    while last > first and words[last - 1] == MARKERS[END]:
        last -= 1
    return words if last - first == len(words) else words[first:last]


@dataclass(frozen=True, eq=False)
class Trie:
    vocabulary: tuple[str, ...]  # MARKERS, then the words in order
    bounds: tuple[int, ...]  # the n-grams of length n are the nodes from bounds[n] up to bounds[n + 1]
    words: Nodes  # each node's last
    children: Nodes  # for each node below the highest order, and one more: where its children begin
    suffixes: Nodes

    @property
    def order(self) -> int:
        return len(self.bounds) - 2

    def level(self, length: int) -> slice:
        return slice(self.bounds[length], self.bounds[length + 1])

    @cached_property
    def number_of(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.vocabulary)}

    @cached_property
    def parents(self) -> Nodes:
        """Each node's context; the root is its own."""
        sizes = np.diff(self.children)
        sizes[0] += 1
        return np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)

    def find(self, length: int, contexts: Integers, words: Integers) -> Nodes:
        """The node of that length for each context and word, or -1. A context may be -1 too."""
        level, size = self.level(length), len(self.vocabulary)
        keys = np.concatenate([self.parents[level].astype(np.int64) * size + self.words[level], [-size - 1]])
        wanted = contexts.astype(np.int64) * size + words
        places = np.searchsorted(keys[:-1], wanted)
        return np.where(keys[places] == wanted, places + level.start, -1).astype(np.int32)

    def node_of(self, words: Sequence[int]) -> int | None:
        node = 0
        for word in words:
            if node >= len(self.children) - 1:
                return None
            first, last = self.children[node : node + 2].tolist()
            node = first + int(np.searchsorted(self.words[first:last], word))
            if node == last or self.words[node] != word:
                return None
        return node

    def texts(self) -> Iterator[list[str]]:
        """The n-grams of each length in turn, with spaces between their words."""
        texts = list(self.vocabulary)
        for length in range(1, self.order + 1):
            if length > 1:
                level = self.level(length)
                parents = (self.parents[level] - self.bounds[length - 1]).tolist()
                words = map(self.vocabulary.__getitem__, self.words[level].tolist())
                texts = [f"{texts[parent]} {word}" for parent, word in zip(parents, words, strict=True)]
            yield texts

    def to_record(self) -> Record:
        arrays = {"words": self.words, "children": self.children, "suffixes": self.suffixes}
        return {"vocabulary": list(self.vocabulary), "bounds": list(self.bounds), **arrays}

    @staticmethod
    def from_record(record: Record) -> Trie:
        vocabulary, bounds = stored_texts(record["vocabulary"]), tuple(record["bounds"])
        words, children, suffixes = (stored_array(record[key], np.int32) for key in ("words", "children", "suffixes"))
        require(vocabulary[:3] == MARKERS and all(type(bound) is int for bound in bounds), "the vocabulary is wrong")
        require(bounds[:3] == (0, 1, 1 + len(vocabulary)) and len(bounds) - 2 <= limits.MAX_ORDER, "the order is wrong")
        require(len(words) == len(suffixes) == bounds[-1] and len(children) == bounds[-2] + 1, "sizes do not add up")
        require(all(first <= last for first, last in pairwise(bounds)), "the orders are mixed up")
        require(children[list(bounds[:-1])].tolist() == list(bounds[1:]), "the orders are mixed up")
        require((children[1:] >= children[:-1]).all(), "the contexts are mixed up")
        require(words.min() >= 0 and words.max() < len(vocabulary) and suffixes[0] == 0, "a word is out of range")
        for shorter, first, last in zip(bounds, bounds[1:], bounds[2:], strict=False):
            own = suffixes[first:last]
            require(first == last or shorter <= own.min() <= own.max() < first, "a suffix is out of range")
        return Trie(vocabulary, bounds, words, children, suffixes)


def _check_size(ngrams: int) -> None:
    if ngrams > limits.MAX_NGRAMS:
        raise too_large("n-grams", limits.MAX_NGRAMS, "lower the order, or raise min_count")


class TrieBuilder:
    """Takes the n-grams one length at a time, in any order and with repeats."""

    def __init__(self, vocabulary: Sequence[str]) -> None:
        self.vocabulary = tuple(vocabulary)
        size = len(vocabulary)
        self._bounds = [0, 1, 1 + size]
        self._words = [np.zeros(1, np.int32), np.arange(size, dtype=np.int32)]
        self._children = [np.ones(1, np.int32)]
        self._suffixes = [np.zeros(1 + size, np.int32)]

    def add_level(self, contexts: Integers, words: Integers, suffixes: Integers) -> Nodes:
        """The node of each n-gram, given the nodes of its context and of its suffix."""
        size, (shorter, first) = len(self.vocabulary), self._bounds[-2:]
        keys = contexts.astype(np.int64) * size + words
        ranking = np.argsort(keys)
        keys = keys[ranking]
        is_new = np.ones(len(keys), np.bool_)
        np.not_equal(keys[1:], keys[:-1], out=is_new[1:])
        keys = keys[is_new]
        _check_size(first + len(keys))
        self._words.append((keys % size).astype(np.int32))
        self._children.append((first + np.searchsorted(keys, np.arange(shorter, first) * size)).astype(np.int32))
        self._suffixes.append(suffixes[ranking[is_new]].astype(np.int32))
        self._bounds.append(first + len(keys))
        nodes = np.empty(len(ranking), np.int32)
        nodes[ranking] = np.cumsum(is_new, dtype=np.int32) + np.int32(first - 1)
        return nodes

    def add_runs(self, words: Nodes, depths: Integers, order: int) -> Iterator[tuple[NDArray[np.bool_], Nodes]]:
        """Add every n-gram of up to `order` words that lies within one run. `depths` count from 1 in each run.

        Yields for each length where those n-grams end, and their nodes.
        """
        nodes, runs = words + np.int32(1), int(np.count_nonzero(depths == 1))
        yield depths > 0, nodes
        for length in range(2, order + 1):
            ends = depths >= length
            # Except at the end of a run, each n-gram begins a longer one. That lower bound allows an early refusal.
            last = self._bounds[-1] - self._bounds[-2] if length > 2 else 0
            _check_size(self._bounds[-1] + sum(max(last - runs * more, 0) for more in range(1, order - length + 2)))
            add = partial(interrupts.aside, self.add_level) if len(words) > SLOW_TO_SORT else self.add_level
            found = add(nodes[:-1][ends[1:]], words[ends], nodes[ends])
            nodes = np.zeros_like(nodes)
            nodes[ends] = found
            yield ends, found

    def trie(self) -> Trie:
        children = np.concatenate([*self._children, np.array(self._bounds[-1:], np.int32)])
        words, suffixes = np.concatenate(self._words), np.concatenate(self._suffixes)
        return Trie(self.vocabulary, tuple(self._bounds), words, children, suffixes)


def vocabulary_of(words: Sequence[str]) -> tuple[tuple[str, ...], Nodes]:
    """The markers and the distinct words in order, and the number of each given word."""
    vocabulary = (*MARKERS, *sorted(set(words).difference(MARKERS)))
    number_of = {word: number for number, word in enumerate(vocabulary)}
    return vocabulary, np.fromiter(map(number_of.__getitem__, words), np.int32, len(words))


def depths_in_runs(lengths: Integers) -> Nodes:
    starts = np.cumsum(lengths) - lengths
    return np.asarray(np.arange(1, lengths.sum() + 1) - np.repeat(starts, lengths), np.int32)


def trie_of_listed(words: Sequence[str], numbers: Nodes, lengths: Nodes, order: int) -> tuple[Trie, Nodes]:
    """The least trie that holds some n-grams, and the node of each. They lie end to end as numbers into `words`."""
    vocabulary, renumbered = vocabulary_of(words)
    builder, lasts = TrieBuilder(vocabulary), np.cumsum(lengths) - 1
    found = np.zeros(len(lengths), np.int32)
    for length, (ends, nodes) in enumerate(builder.add_runs(renumbered[numbers], depths_in_runs(lengths), order), 1):
        found[lengths == length] = nodes[np.cumsum(ends, dtype=np.int32)[lasts[lengths == length]] - 1]
    return builder.trie(), found
