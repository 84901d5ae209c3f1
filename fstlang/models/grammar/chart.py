"""The chart of one sentence, and its parses as callers get them."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from math import ceil, inf, log, log10
from typing import TYPE_CHECKING, NamedTuple

from fstlang.base import interrupts
from fstlang.base.arguments import check_type
from fstlang.base.diagnostics import FstlangError, MoreResults, shortened
from fstlang.base.host import public
from fstlang.base.limits import MAX_RESULTS, RESULTS_OF_INFINITELY_MANY, too_large
from fstlang.models.grammar import limits
from fstlang.models.grammar.chart_entries import Details, detailed_chart
from fstlang.models.grammar.dependencies import Dependencies, dependencies_of, meanings_of, require_heads
from fstlang.models.grammar.figures import Figure, chart_art
from fstlang.models.grammar.lazy_lists import LazyList
from fstlang.models.grammar.parsing.parser import Parser, Tags
from fstlang.models.grammar.parsing.tables import NONE
from fstlang.models.grammar.pieces import best_pieces, joined
from fstlang.models.grammar.sentence_words import fewest_pieces
from fstlang.models.grammar.trees import Tree

if TYPE_CHECKING:
    from fstlang.models.grammar.graphs import ForestGraph

COMPARED_AT_ONCE = 200


@public
class Parse(Tree):
    """The tree of a whole sentence. Its probability is None if the grammar has none."""

    __slots__ = ("_parser", "log_probability", "shows_features")

    def __init__(self, tree: Tree, log_probability: float | None, parser: Parser) -> None:
        super().__init__(tree.label, tree.children, tree.features)
        self.log_probability = log_probability  # to base 10
        self.shows_features = False
        self._parser = parser

    def __reduce__(self) -> tuple[object, ...]:
        """A copy for another process is a plain tree, since it cannot take the grammar along."""
        return Tree, (self.label, self.children, self.features)

    @property
    def probability(self) -> float | None:
        """The product of the probabilities of its rules."""
        return None if self.log_probability is None else 10**self.log_probability

    def dependencies(self) -> Dependencies:
        """One for each word, from the head marks of the rules."""
        return dependencies_of(self, self._parser.matcher)

    def meanings(self) -> list[str]:
        """More than one only where rules that differ in nothing but their meanings fit the same tree."""
        return meanings_of(self, self._parser.matcher)


class Parses(LazyList[Parse]):
    """A list of trees that are built as they are asked for."""

    def __reduce__(self) -> tuple[object, ...]:
        return list, (self[:],)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return "[" + ", ".join(map(str, self[:20])) + (", ...]" if self.has(20) else "]")


@public
class Fragment(NamedTuple):
    """The words from `start` up to `end`, counted from 0, and what they make."""

    start: int
    end: int
    labels: list[str]


class Chart:
    """`chart[i, j]` lists the labels over the words from i up to j, counted from 0. `str` draws the triangle."""

    def __init__(self, parser: Parser, words: Sequence[str], tags: Tags | None = None) -> None:
        self.parser, self.words, self.forest = parser, list(words), parser.forest(words, tags)

    @property
    def accepted(self) -> bool:
        """Whether the sentence has a parse."""
        return self.forest.root != NONE

    def count(self) -> int | float:
        """The exact number of trees, or `math.inf`."""
        most_bytes = ceil(limits.MAX_COUNT_DIGITS / log10(2**32)) * 4
        try:
            return (self.forest.kernel.count(self.forest.root, most_bytes) or inf) if self.accepted else 0
        except OverflowError:
            raise too_large("digits for the number of parses", limits.MAX_COUNT_DIGITS, "split the sentence") from None

    def log_probability(self) -> float:
        """The inside probability of the sentence, which sums over all its trees, to base 10."""
        if not self.forest.tables.is_weighted:
            raise FstlangError("this grammar has no probabilities", hint='give each rule one, as in S -> "a" [0.6]')
        return -self.forest.inside_cost() / log(10) if self.accepted else -inf

    def trees(self) -> Iterator[Parse]:
        """Lazily, and perhaps without end: the most probable first, or without probabilities the smallest."""
        for _, (tree,), log_probability, _ in self.forest.k_best() if self.accepted else ():
            assert isinstance(tree, Tree)
            yield Parse(tree, log_probability if self.forest.tables.is_weighted else None, self.parser)

    def __getitem__(self, span: tuple[int, int]) -> list[str]:
        start, end = span
        if not 0 <= start <= end <= len(self.words):
            raise IndexError(f"there is no stretch {start} to {end} in {len(self.words)} words")
        labels = self.forest.tables.labels
        return sorted({labels[symbol] for symbol in self.forest.kernel.cell(start, end)} - {""})

    def cells(self) -> dict[tuple[int, int], list[str]]:
        """Those that hold something and span a word or more."""
        spans = ((start, end) for start in range(len(self.words)) for end in range(start + 1, len(self.words) + 1))
        return {span: labels for span in spans if (labels := self[span])}

    def pieces(self) -> list[Fragment]:
        """The sentence cut into the fewest constituents. A word that makes none is a piece without labels."""
        spans = fewest_pieces(len(self.words), range, lambda start, end: start == end - 1 or self[start, end])
        return [Fragment(*span, self[span]) for span in spans]

    def dependencies(self) -> Dependencies:
        """Those of the best tree; if there is none, of the best pieces, joined."""
        require_heads(self.parser.rules)
        if tree := next(self.trees(), None):
            return tree.dependencies()
        return joined(best_pieces(self.forest), self.words, self.parser.matcher)

    def graph(self) -> ForestGraph:
        """The packed forest, as a networkx graph."""
        from fstlang.models.grammar.graphs import forest_graph

        return forest_graph(self.forest)

    def tree(self, number: int) -> Parse:
        """Counted from 1, in the order of `trees`."""
        check_type("tree", number, int, "a whole number")
        if not 1 <= number <= MAX_RESULTS:
            raise ValueError(f"tree must be a number from 1 to {MAX_RESULTS:,}")
        if found := next(islice(self.trees(), number - 1, None), None):
            return found
        raise FstlangError(f"there is no tree {number}", hint=f"the sentence has {count_text(self.count())}")

    def figure(self, tree: int | None, details: Details) -> Figure:
        lit = next(self.trees(), None) if tree is None else self.tree(tree)
        return detailed_chart(self.forest, self.words, lit, details)

    def svg(
        self, tree: int | None = None, *, splits: bool = False, pointers: bool = False, probabilities: bool = False
    ) -> str:
        """The triangle as a picture, with the best tree lit up, or the one of that number."""
        return self.figure(tree, Details(splits, pointers, probabilities)).svg()

    def _repr_svg_(self) -> str | None:
        return self.svg() if len(self.words) <= limits.MAX_DRAWN_WORDS else None

    def __str__(self) -> str:
        return chart_art(self.words, self.cells())


def _told_apart(trees: Iterator[Parse]) -> Iterator[Parse]:
    """Trees that would print alike show their features."""
    seen: Counter[str] = Counter()
    while batch := [(tree, str(tree)) for tree in islice(trees, COMPARED_AT_ONCE)]:
        seen.update(text for _, text in batch)
        for tree, text in batch:
            tree.shows_features = seen[text] > 1
            yield tree


def list_trees(chart: Chart, best: int | None) -> Iterator[Parse]:
    """The `best` trees; or all, up to the limits on results, past which a notice says so."""
    trees = chart.trees()
    if chart.forest.tables.has_features and best != 1:
        trees = _told_apart(trees)
    if best:
        yield from islice(trees, best)
        return
    for number, tree in enumerate(trees):
        interrupts.check()
        if number == MAX_RESULTS or (number == RESULTS_OF_INFINITELY_MANY and chart.count() == inf):
            how_many = "infinitely many" if chart.count() == inf else chart.count()
            notice = f"{shortened(' '.join(chart.words))} has {how_many} parses; these are the first {number:,}"
            warnings.warn(MoreResults(notice, chart.count() == inf), stacklevel=3)
            return
        yield tree


def count_text(count: int | float) -> str:
    return "infinite" if count == inf else str(count)
