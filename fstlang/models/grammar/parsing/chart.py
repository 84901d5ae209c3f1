"""The chart of one sentence, which is also its packed forest."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from math import ceil, inf, log, log10
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fstlang.base import interrupts
from fstlang.base.diagnostics import FstlangError
from fstlang.base.limits import too_large
from fstlang.models.grammar import limits
from fstlang.models.grammar.figures import chart_art, chart_figure
from fstlang.models.grammar.parses import Parse
from fstlang.models.grammar.parsing._cky import CkyChart
from fstlang.models.grammar.parsing.k_best import KBest
from fstlang.models.grammar.parsing.tables import NONE, ROOT, ParseTables, surprisals
from fstlang.models.grammar.rules.equations import divergent_sum
from fstlang.models.grammar.trees import Tree

if TYPE_CHECKING:
    import networkx as nx

    from fstlang.models.grammar.parsing.parser import Parser


class LexicalItem(NamedTuple):
    """What a word may be."""

    text: str
    probabilities: dict[int, float]
    symbols: NDArray[np.int32]
    costs: NDArray[np.float64]

    @staticmethod
    def of(text: str, probabilities: dict[int, float], tables: ParseTables) -> LexicalItem:
        symbols = np.fromiter(probabilities, np.int32)
        return LexicalItem(
            text, probabilities, symbols, tables.costs(symbols, np.fromiter(probabilities.values(), float))
        )

    def log_probability(self, symbol: int) -> float:
        return log10(self.probabilities[symbol]) if self.probabilities[symbol] else -inf


class Fragment(NamedTuple):
    """The words from `start` up to `end`, counted from 0, and what they make."""

    start: int
    end: int
    labels: list[str]


def _check(items: int) -> None:
    interrupts.check()
    if items > limits.MAX_CHART_ITEMS:
        raise too_large("items in a chart", limits.MAX_CHART_ITEMS, "split the sentence")


class Chart:
    """`chart[i, j]` lists the labels over the words from i up to j, counted from 0. `str` draws the triangle."""

    def __init__(
        self,
        parser: Parser,
        tables: ParseTables,
        words: Sequence[str],
        lexical_items: Mapping[tuple[int, int], LexicalItem],
    ) -> None:
        self.parser, self.tables, self.words, self.lexical_items = parser, tables, list(words), lexical_items
        costs = ((*span, lexical.symbols, lexical.costs) for span, lexical in lexical_items.items())
        self.kernel = CkyChart(tables.viterbi_index, len(words), costs, _check)
        self.root = self.kernel.find(ROOT, 0, len(words))

    @property
    def accepted(self) -> bool:
        return self.root != NONE

    def count(self) -> int | float:
        """The exact number of trees, or `math.inf`."""
        try:
            count = (
                self.kernel.count(self.root, ceil(limits.MAX_COUNT_DIGITS / log10(2**32)) * 4) if self.accepted else 0
            )
        except OverflowError:
            raise too_large("digits for the number of parses", limits.MAX_COUNT_DIGITS, "split the sentence") from None
        return inf if count < 0 else count

    def log_probability(self) -> float:
        """Of the sentence, over all its trees, to base 10."""
        if not self.tables.is_weighted:
            raise FstlangError("this grammar has no probabilities", hint='give each rule one, as in S -> "a" [0.6]')
        if not self.accepted:
            return -inf
        costs = (
            (*at, s.symbols, surprisals(np.fromiter(s.probabilities.values(), float)))
            for at, s in self.lexical_items.items()
        )
        try:
            sums = CkyChart(self.tables.inside_index, len(self.words), costs, _check)
        except ArithmeticError:
            raise divergent_sum() from None
        return -sums.cost(sums.find(ROOT, 0, len(self.words))) / log(10)

    def trees(self) -> Iterator[Parse]:
        """Lazily, and perhaps without end: the most probable first, or without probabilities the smallest."""
        if self.accepted:
            for derivation in KBest(self).derivations(self.root, 0, len(self.words)):
                (tree,) = derivation.parts
                assert isinstance(tree, Tree)
                yield Parse(tree, derivation.log_probability if self.tables.is_weighted else None, self.parser)

    def __getitem__(self, span: tuple[int, int]) -> list[str]:
        start, end = span
        if not 0 <= start <= end <= len(self.words):
            raise IndexError(f"there is no stretch {start} to {end} in {len(self.words)} words")
        return sorted({self.tables.labels[symbol] for symbol in self.kernel.cell(start, end)} - {""})

    def cells(self) -> dict[tuple[int, int], list[str]]:
        """Those that hold something and span a word or more."""
        spans = ((start, end) for start in range(len(self.words)) for end in range(start + 1, len(self.words) + 1))
        return {span: labels for span in spans if (labels := self[span])}

    def pieces(self) -> list[Fragment]:
        """The sentence cut into the fewest constituents. A word that makes none is a piece without labels."""
        fewest = [(0, 0)]
        for end in range(1, len(self.words) + 1):
            starts = sorted(range(end), key=lambda start: fewest[start][0])
            start = next(start for start in starts if start == end - 1 or self[start, end])
            fewest.append((fewest[start][0] + 1, start))
        pieces, end = [], len(self.words)
        while end:
            start = fewest[end][1]
            pieces.append(Fragment(start, end, self[start, end]))
            end = start
        return pieces[::-1]

    def graph(self) -> nx.DiGraph[object]:
        from fstlang.models.grammar.graphs import forest_graph

        return forest_graph(self)

    def svg(self) -> str:
        return chart_figure(self.words, self.cells()).svg()

    def _repr_svg_(self) -> str | None:
        return self.svg() if len(self.words) <= limits.MAX_DRAWN_WORDS else None

    def __str__(self) -> str:
        return chart_art(self.words, self.cells())
