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


class Derivation(NamedTuple):
    extra_cost: float  # above the item's best
    parts: tuple[Tree | str, ...]  # its tree; for a helper, the children that it holds
    log_chance: float
    size: int


class _Item:
    __slots__ = ("end", "found", "has_all_ways", "is_spent", "number", "queue", "start", "untried", "ways")

    def __init__(self, number: int, start: int, end: int) -> None:
        self.number, self.start, self.end = number, start, end
        self.found: list[Derivation] = []
        self.ways: list[tuple[float, int, int, int, int]] = []
        self.untried = [(0, 0, 0)]  # a way, and the ranks of its two children
        self.queue: list[tuple[float, int, int, int]] = []
        self.has_all_ways = self.is_spent = False


class Ranking:
    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        self.items = {NONE: _Item(NONE, 0, 0)}
        self.items[NONE].found.append(Derivation(0, (), 0, 0))
        self.items[NONE].is_spent = True

    def derivations(self, number: int, start: int, end: int) -> Iterator[Derivation]:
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

    def _item(self, number: int, start: int, end: int) -> _Item:
        if number not in self.items:
            self.items[number] = _Item(number, start, end)
        return self.items[number]

    def _children(self, item: _Item, way: int) -> tuple[_Item, _Item]:
        _, _, split, left, right = item.ways[way]
        return self._item(left, item.start, split), self._item(right, split, item.end)

    def _advance(self, item: _Item) -> tuple[_Item, int] | None:
        """Find the item's next derivation, or name the derivation of a child that must be found first."""
        if not item.has_all_ways:
            item.has_all_ways = bool(item.found)  # most items are only ever asked for their best
            item.ways = (not item.found and item.ways) or self.chart.kernel.ways(
                item.number, item.start, item.end, ALL if item.found else 1
            )
        while item.untried:
            way, first, second = item.untried[-1]
            if way < len(item.ways):
                left, right = self._children(item, way)
                extra = item.ways[way][0] - item.ways[0][0]
                for child, rank in ((left, first), (right, second)):
                    if rank < len(child.found):
                        extra += child.found[rank].extra_cost
                    elif not child.is_spent:
                        return child, rank
                    else:
                        break
                else:
                    heappush(item.queue, (extra, way, first, second))
            item.untried.pop()
        if item.queue:
            self._take(item, *heappop(item.queue))
        else:
            item.is_spent = True
        return None

    def _take(self, item: _Item, extra: float, way: int, first: int, second: int) -> None:
        chart, rule = self.chart, item.ways[way][1]
        symbol = chart.kernel.symbol(item.number)
        parts: tuple[Tree | str, ...]
        if rule == NONE:
            seed = chart.seeds[item.start, item.end]
            parts, log_chance, size = (seed.text,), seed.log_chance(symbol), 1
        else:
            children = self._children(item, way)
            left, right = children[0].found[first], children[1].found[second]
            parts, size = left.parts + right.parts, left.size + right.size + 1
            log_chance = chart.tables.log_chances[rule] + left.log_chance + right.log_chance
            _check_size(size)
        if label := chart.tables.labels[symbol]:
            parts = (Tree(label, parts, chart.tables.categories[symbol].features),)
        item.found.append(Derivation(extra, parts, log_chance, size))
        # Each candidate follows from exactly one other, so none is queued twice.
        item.untried.append((way, first, second + 1))
        if not second:
            item.untried.append((way, first + 1, 0))
            if not first:
                item.untried.append((way + 1, 0, 0))


def _check_size(size: int) -> None:
    if size > limits.MAX_TREE_NODES:
        raise too_large("nodes in one tree", limits.MAX_TREE_NODES, "look for empty rules that double at each level")
