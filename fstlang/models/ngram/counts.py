"""Counting n-grams by sorting: t tokens take O(t log t) time for each order.

Counts of separate texts can be merged, so they may be made in parallel.
"""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from fstlang.base.arguments import check_type
from fstlang.base.host import public
from fstlang.base.model import Record
from fstlang.models.ngram import limits
from fstlang.models.ngram.trie import (
    END,
    MARKERS,
    START,
    UNKNOWN,
    Integers,
    Nodes,
    Trie,
    TrieBuilder,
    depths_in_runs,
    normal_form,
    trie_of_listed,
    vocabulary_of,
    without_edges,
)
from fstlang.text.tokenizer import tokens_in


@public
@dataclass(frozen=True, eq=False)
class Counts:
    """How often each n-gram of up to `trie.order` words occurs, with <s> before each sentence and </s> after it."""

    trie: Trie
    values: Integers  # by node
    folds_case: bool = False
    # By node, for a table that is an excerpt: how often the n-gram goes on with words that have no row.
    unlisted: Integers | None = None

    def __reduce__(self) -> tuple[object, ...]:
        """The trie goes as a record, so that a pickle names no internal class."""
        return Counts, (None, self.values, self.folds_case, self.unlisted), self.trie.to_record()

    def __setstate__(self, trie: Record) -> None:
        vars(self)["trie"] = Trie.from_record(trie)

    def __getitem__(self, ngram: str | Sequence[str]) -> int:
        words = tokens_in(ngram) if isinstance(ngram, str) else ngram
        node = self.trie.node_of([self.trie.number_of.get(normal_form(word, self.folds_case), -1) for word in words])
        return 0 if node is None else int(self.values[node])

    def __contains__(self, ngram: str | Sequence[str]) -> bool:
        return self[ngram] > 0

    def __iter__(self) -> Iterator[str]:
        return (ngram for ngram, _ in self.items())

    def __add__(self, other: Counts) -> Counts:
        return merge_counts([self, other])

    def items(self, length: int | None = None) -> Iterator[tuple[str, int]]:
        """The n-grams that occur, of one length or of all, in sorted order."""
        for own, texts in enumerate(self.trie.texts(), 1):
            if length in (None, own):
                pairs = zip(texts, self.values[self.trie.level(own)].tolist(), strict=True)
                yield from (pair for pair in pairs if pair[1])
            if own == length:
                return

    @property
    def sentences(self) -> int:
        """How many were counted."""
        return int(self.values[1 + END])

    @property
    def has_ends(self) -> bool:
        """Whether </s> is a word. A table of single words that lacks it counts things, not sentences."""
        return self.trie.order > 1 or self.sentences > 0

    @property
    def tokens(self) -> int:
        """Without the edges of sentences."""
        return int(self.values[self.trie.level(1)].sum()) - self.sentences - int(self.values[1 + START])

    def without_rare_words(self, least: int) -> Counts:
        """Each word that occurs less often becomes <unk>."""
        if least <= 1:
            return self
        seen = zip(self.trie.vocabulary, self.values[self.trie.level(1)].tolist(), strict=True)
        words = [word if n >= least or word in MARKERS else MARKERS[UNKNOWN] for word, n in seen]
        unlisted = None if self.unlisted is None else _merged([replace(self, values=self.unlisted)], words).values
        return replace(_merged([self], words), unlisted=unlisted)


def numbered_sentences(sentences: Iterable[Sequence[str]], fold_case: bool) -> tuple[list[str], Nodes, Nodes]:
    """The distinct words; the text, with its edges, as numbers into them; and each token's depth in its sentence."""
    number_of: defaultdict[str, int] = defaultdict(count(len(MARKERS)).__next__)
    numbers, lengths = array("i"), array("i")
    for words in sentences:
        if isinstance(words, str):
            raise TypeError("a sentence is a list of tokens, not one string")
        if words := without_edges(words):
            numbers.fromlist([START, *map(number_of.__getitem__, words), END])
            lengths.append(len(words) + 2)
    normal = (normal_form(word, fold_case) for word in number_of)
    spellings = [*MARKERS, *(MARKERS[UNKNOWN] if word in MARKERS else word for word in normal)]
    return spellings, np.frombuffer(numbers, np.int32), depths_in_runs(np.frombuffer(lengths, np.int32))


def count_ngrams(sentences: Iterable[Sequence[str]], order: int, *, fold_case: bool = False) -> Counts:
    """A sentence is a list of tokens. Empty ones are passed over, and so are a sentence's own <s> and </s>."""
    if not 1 <= order <= limits.MAX_ORDER:
        raise ValueError(f"the order must be from 1 to {limits.MAX_ORDER}")
    words, numbers, depths = numbered_sentences(sentences, fold_case)
    vocabulary, renumbered = vocabulary_of(words)
    builder = TrieBuilder(vocabulary)
    values = np.zeros(1 + len(vocabulary), np.int64)
    for _, nodes in builder.add_runs(renumbered[numbers], depths, order):
        values = _added(values, nodes, None)
    return Counts(builder.trie(), values, fold_case)


def _added(values: NDArray[np.int64], nodes: Nodes, weights: Integers | None) -> NDArray[np.int64]:
    sums = np.bincount(nodes, weights, len(values)).astype(np.int64, copy=False)
    sums[: len(values)] += values
    return sums


def merge_counts(parts: Iterable[Counts]) -> Counts:
    """The counts of all the texts together."""
    parts = list(parts)
    for part in parts:
        check_type("each part", part, Counts, "Counts")
    if len({part.trie.order for part in parts}) != 1:
        raise ValueError("merging needs one or more counts, all of one order")
    return parts[0] if len(parts) == 1 else _merged(parts, list(chain(*(part.trie.vocabulary for part in parts))))


def listed_counts(
    ngrams: Sequence[Sequence[str]], values: Sequence[float], fold_case: bool
) -> tuple[Counts, list[int]]:
    """From a table. A shorter n-gram that it lacks gets the least count that the longer ones imply.

    Also gives the rows whose count is less than that of the longer n-grams that start with them.
    """
    words = [normal_form(word, fold_case) for word in chain(*ngrams)]
    lengths = np.fromiter(map(len, ngrams), np.int32)
    trie, nodes = trie_of_listed(words, np.arange(len(words), dtype=np.int32), lengths, int(lengths.max()))
    sums = np.bincount(nodes, values, trie.bounds[-1])
    is_listed = sums > 0
    for length in range(trie.order, 1, -1):
        longer, level = trie.level(length), trie.level(length - 1)
        implied = [np.bincount(ends[longer], sums[longer], level.stop)[level] for ends in (trie.parents, trie.suffixes)]
        sums[level] = np.where(is_listed[level], sums[level], np.maximum(*implied))
    following = np.bincount(trie.parents[1:], sums[1:], len(sums))
    left = np.where(is_listed & (np.bincount(trie.parents[1:], minlength=len(sums)) > 0), sums - following, 0).astype(
        np.int64
    )
    unlisted = np.maximum(left, 0) if left.max() > 0 else None
    return Counts(trie, sums.astype(np.int64), fold_case, unlisted), np.flatnonzero(left[nodes] < 0).tolist()


def _merged(parts: Sequence[Counts], words: Sequence[str]) -> Counts:
    """`words` says what each word of each part's vocabulary becomes."""
    vocabulary, renumbered = vocabulary_of(words)
    builder = TrieBuilder(vocabulary)
    values = np.zeros(1 + len(vocabulary), np.int64)
    # The parts' nodes of the last length lie end to end in `nodes`, and each part's begin at its shift.
    nodes, word_shifts = renumbered + np.int32(1), np.cumsum([0, *(len(part.trie.vocabulary) for part in parts)])
    shifts = word_shifts
    for length in range(1, parts[0].trie.order + 1):
        if length > 1:
            columns = []
            for part, shift, word_shift in zip(parts, shifts, word_shifts, strict=False):
                trie, level = part.trie, part.trie.level(length)
                shift -= trie.bounds[length - 1]
                contexts, suffixes = nodes[trie.parents[level] + shift], nodes[trie.suffixes[level] + shift]
                columns.append((contexts, renumbered[trie.words[level] + word_shift], suffixes))
            nodes = builder.add_level(*map(np.concatenate, zip(*columns, strict=True)))
            shifts = np.cumsum([0, *(len(contexts) for contexts, _, _ in columns)])
        values = _added(values, nodes, np.concatenate([part.values[part.trie.level(length)] for part in parts]))
    return Counts(builder.trie(), values, all(part.folds_case for part in parts))
