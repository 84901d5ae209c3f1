"""Enumerating a context-free language by length (cf. Mäkinen 1997): rows of terminals, each once however ambiguous.

The yields of one symbol and length come in sorted order, so a lazy merge of those of its rules finds the repeats.
Finding the lengths up to n takes O(n² × rules) time, and then each derivation of a yield takes one heap operation.
"""

from collections import defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count

import numpy as np

from fstlang.fst.explore import reachable
from fstlang.models.grammar.lazy_lists import LazyList, Need
from fstlang.models.grammar.limits import MAX_SENTENCE_WORDS
from fstlang.models.grammar.parsing.tables import NONE, ROOT, ParseTables

Yield = tuple[int, ...]


class Yields:
    def __init__(self, tables: ParseTables) -> None:
        """The tables must be trimmed."""
        self._pairs = tables.rules[tables.rules[:, 2] != NONE]
        self._steps = np.array([step[:2] for step in tables.unary_steps], np.int32).reshape(-1, 2)
        self._pairs_of: dict[int, list[list[int]]] = defaultdict(list)
        self._below: dict[int, list[int]] = defaultdict(list)
        self._lexicon: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))  # by length and symbol
        for parent, *children in self._pairs.tolist():
            self._pairs_of[parent].append(children)
        for parent, child in self._steps.tolist():
            self._below[parent].append(child)
        for number, symbol in tables.lexicon.tolist():
            terminal = tables.terminals[number]
            self._lexicon[terminal.text.count(" ") + 1 if terminal.kind == "text" else 1][symbol].append(number)
        self._reaches = [np.isfinite(tables.empty_costs)]  # for each length, the symbols that may have it
        self._lists: dict[tuple[int, int], LazyList[Yield]] = {(ROOT, 0): LazyList(iter([()]))}

    def lengths(self) -> Iterator[int]:
        """Those that sentences have; past the limit, those that their parts have.

        Once no symbol has a length from n + 1 to 2n, none has a greater one.
        """
        if self._reaches[0][ROOT]:
            yield 0
        last = max(self._lexicon, default=0)
        parents, lefts, rights = self._pairs.T
        for length in count(1):
            if length > 2 * last:
                return
            reach = np.zeros_like(self._reaches[0])
            reach[list(self._lexicon[length])] = True
            for split in range(1, length):
                reach[parents[self._reaches[split][lefts] & self._reaches[length - split][rights]]] = True
            while (fresh := reach[self._steps[:, 1]] & ~reach[self._steps[:, 0]]).any():
                reach[self._steps[fresh, 0]] = True
            self._reaches.append(reach)
            last = max(last, length) if reach.any() else last
            if reach[ROOT] or (length > MAX_SENTENCE_WORDS and reach.any()):
                yield length

    def of(self, symbol: int, length: int) -> LazyList[Yield]:
        """`lengths` must have come this far."""
        if (symbol, length) not in self._lists:
            self._lists[symbol, length] = LazyList(self._merge(symbol, length))
        return self._lists[symbol, length]

    def _merge(self, symbol: int, length: int) -> Iterator[Yield | Need]:
        symbols = reachable([symbol], self._below.__getitem__)
        joins = [
            (self.of(left, split), self.of(right, length - split))
            for left, right in dict.fromkeys(tuple(pair) for parent in symbols for pair in self._pairs_of[parent])
            for split in range(1, length)
            if self._reaches[split][left] and self._reaches[length - split][right]
        ]
        words = sorted({terminal for parent in symbols for terminal in self._lexicon[length].get(parent, ())})
        queue: list[tuple[Yield, int, int, int]] = [((terminal,), NONE, 0, 0) for terminal in words]
        untried, last = [(join, 0, 0) for join in range(len(joins))], None
        while True:
            for join, first, second in untried:
                left, right = joins[join]
                if second >= len(right.found):
                    yield Need(right, second)
                if second == len(right.found):
                    first, second = first + 1, 0
                if first >= len(left.found):
                    yield Need(left, first)
                if first < len(left.found):
                    heappush(queue, (left.found[first] + right.found[second], join, first, second))
            if not queue:
                return
            terminals, join, first, second = heappop(queue)
            untried = [] if join == NONE else [(join, first, second + 1)]
            if terminals != last:
                yield (last := terminals)
