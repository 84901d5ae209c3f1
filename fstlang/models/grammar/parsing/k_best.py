"""The trees of a chart one by one, cheapest first (Jiménez and Marzal 2000). Cycles only make the list endless."""

from __future__ import annotations

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from fstlang.base.limits import too_large
from fstlang.models.grammar import limits
from fstlang.models.grammar.parsing.tables import NONE
from fstlang.models.grammar.trees import Tree

if TYPE_CHECKING:
    from fstlang.models.grammar.parsing.chart import Chart

ALL = 1 << 62


class RankedDerivation(NamedTuple):
    extra_cost: float  # above the item's best
    parts: tuple[Tree | str, ...]  # its tree; for a helper, the children that it holds
    log_probability: float
    size: int


class _Vertex:
    __slots__ = ("end", "found", "has_all_hyperedges", "hyperedges", "is_spent", "number", "queue", "start", "untried")

    def __init__(self, number: int, start: int, end: int) -> None:
        self.number, self.start, self.end = number, start, end
        self.found: list[RankedDerivation] = []
        self.hyperedges: list[tuple[float, int, int, int, int]] = []
        self.untried = [(0, 0, 0)]  # a way, and the ranks of its two children
        self.queue: list[tuple[float, int, int, int]] = []
        self.has_all_hyperedges = self.is_spent = False


class KBest:
    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        self.items = {NONE: _Vertex(NONE, 0, 0)}
        self.items[NONE].found.append(RankedDerivation(0, (), 0, 0))
        self.items[NONE].is_spent = True

    def derivations(self, number: int, start: int, end: int) -> Iterator[RankedDerivation]:
        root = self._item(number, start, end)
        for rank in count():
            pending = [(root, rank)]
            while pending:
                item, wanted = pending[-1]
                if wanted < len(item.found) or item.is_spent:
                    pending.pop()
                elif needed := self._advance(item):
                    pending.append(needed)
                    _check_size(len(pending))
            if rank >= len(root.found):
                return
            yield root.found[rank]

    def _item(self, number: int, start: int, end: int) -> _Vertex:
        if number not in self.items:
            self.items[number] = _Vertex(number, start, end)
        return self.items[number]

    def _children(self, item: _Vertex, edge: int) -> tuple[_Vertex, _Vertex]:
        _, _, split, left, right = item.hyperedges[edge]
        return self._item(left, item.start, split), self._item(right, split, item.end)

    def _advance(self, item: _Vertex) -> tuple[_Vertex, int] | None:
        """Find the item's next derivation, or name the derivation of a child that must be found first."""
        if not item.has_all_hyperedges:
            item.has_all_hyperedges = bool(item.found)  # most items are only ever asked for their best
            item.hyperedges = (not item.found and item.hyperedges) or self.chart.kernel.hyperedges(
                item.number, item.start, item.end, ALL if item.found else 1
            )
        while item.untried:
            edge, first, second = item.untried[-1]
            if edge < len(item.hyperedges):
                left, right = self._children(item, edge)
                extra = item.hyperedges[edge][0] - item.hyperedges[0][0]
                for child, rank in ((left, first), (right, second)):
                    if rank < len(child.found):
                        extra += child.found[rank].extra_cost
                    elif not child.is_spent:
                        return child, rank
                    else:
                        break
                else:
                    heappush(item.queue, (extra, edge, first, second))
            item.untried.pop()
        if item.queue:
            self._take(item, *heappop(item.queue))
        else:
            item.is_spent = True
        return None

    def _take(self, item: _Vertex, extra: float, edge: int, first: int, second: int) -> None:
        chart, rule = self.chart, item.hyperedges[edge][1]
        symbol = chart.kernel.symbol(item.number)
        parts: tuple[Tree | str, ...]
        if rule == NONE:
            lexical = chart.lexical_items[item.start, item.end]
            parts, log_probability, size = (lexical.text,), lexical.log_probability(symbol), 1
        else:
            children = self._children(item, edge)
            left, right = children[0].found[first], children[1].found[second]
            parts, size = left.parts + right.parts, left.size + right.size + 1
            log_probability = chart.tables.log_probabilities[rule] + left.log_probability + right.log_probability
            _check_size(size)
        if label := chart.tables.labels[symbol]:
            parts = (Tree(label, parts, chart.tables.categories[symbol].features),)
        item.found.append(RankedDerivation(extra, parts, log_probability, size))
        # Each candidate follows from exactly one other, so none is queued twice.
        item.untried.append((edge, first, second + 1))
        if not second:
            item.untried.append((edge, first + 1, 0))
            if not first:
                item.untried.append((edge + 1, 0, 0))


def _check_size(size: int) -> None:
    if size > limits.MAX_TREE_NODES:
        raise too_large("nodes in one tree", limits.MAX_TREE_NODES, "look for empty rules that double at each level")
