"""A sentence's trees as callers get them."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from math import floor, inf
from typing import TYPE_CHECKING, overload

from fstlang.base import interrupts, limits
from fstlang.base.diagnostics import MoreResults, shortened
from fstlang.base.host import public
from fstlang.models.grammar.dependencies import Dependency, dependencies_of, meanings_of
from fstlang.models.grammar.trees import Tree

if TYPE_CHECKING:
    from fstlang.models.grammar.parsing.chart import Chart
    from fstlang.models.grammar.parsing.parser import Parser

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
        return None if self.log_probability is None else 10**self.log_probability

    def dependencies(self) -> list[Dependency]:
        """One for each word, from the head marks of the rules."""
        return dependencies_of(self, self._parser.matcher)

    def meanings(self) -> list[str]:
        """More than one only where rules that differ in nothing but their meanings fit the same tree."""
        return meanings_of(self, self._parser.matcher)


def probability_text(log_probability: float) -> str:
    """Six digits, even of a number too small or too large for a float."""
    if abs(log_probability) < 300 or log_probability == -inf:
        return f"{10**log_probability:.6g}"
    exponent = floor(round(log_probability, 6))  # or 9.999999 would be written as 10
    return f"{10 ** (log_probability - exponent):.6g}e{exponent}"


def count_text(count: int | float) -> str:
    return "infinite" if count == inf else str(count)


def _told_apart(trees: Iterator[Parse]) -> Iterator[Parse]:
    """Trees that would print alike show their features."""
    seen: Counter[str] = Counter()
    while batch := [(tree, str(tree)) for tree in islice(trees, COMPARED_AT_ONCE)]:
        seen.update(text for _, text in batch)
        for tree, text in batch:
            tree.shows_features = seen[text] > 1
            yield tree


def listed(chart: Chart, best: int | None) -> Iterator[Parse]:
    """The `best` trees; or all, up to the limits on results, past which a notice says so."""
    trees = chart.trees()
    if chart.tables.has_features and best != 1:
        trees = _told_apart(trees)
    if best:
        yield from islice(trees, best)
        return
    for number, tree in enumerate(trees):
        interrupts.check()
        if number == limits.MAX_RESULTS or (number == limits.RESULTS_OF_INFINITELY_MANY and chart.count() == inf):
            how_many = "infinitely many" if chart.count() == inf else chart.count()
            notice = f"{shortened(' '.join(chart.words))} has {how_many} parses; these are the first {number:,}"
            warnings.warn(notice, MoreResults, stacklevel=3)
            return
        yield tree


class Parses(Sequence[Parse]):
    """A list of trees that are built as they are asked for."""

    def __init__(self, trees: Iterator[Parse]) -> None:
        self._rest = trees
        self._found: list[Parse] = []

    def _through(self, last: int | None) -> list[Parse]:
        self._found += (
            self._rest if last is None or last < 0 else islice(self._rest, max(last + 1 - len(self._found), 0))
        )
        return self._found

    @overload
    def __getitem__(self, index: int) -> Parse: ...
    @overload
    def __getitem__(self, index: slice) -> list[Parse]: ...
    def __getitem__(self, index: int | slice) -> Parse | list[Parse]:
        if isinstance(index, slice):
            return self._through(index.stop if min(index.start or 0, index.step or 0) >= 0 else None)[index]
        return self._through(index)[index]

    def __len__(self) -> int:
        return len(self._through(None))

    def __bool__(self) -> bool:
        return bool(self._through(0))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        shown = self[:21]
        return "[" + ", ".join([*map(str, shown[:20]), *["..."] * len(shown[20:])]) + "]"
