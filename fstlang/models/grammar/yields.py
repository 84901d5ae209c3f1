"""Every row of terminals that a grammar derives, by length, each once however ambiguous it is."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count

import numpy as np

from fstlang.models.grammar.limits import MAX_SENTENCE_WORDS
from fstlang.models.grammar.parsing.tables import NONE, ROOT, ParseTables

Yield = tuple[int, ...]


class _Stream:
    """The patterns of one symbol and length, in sorted order, so that merging streams finds the repeats."""

    def __init__(self) -> None:
        self.found: list[Yield] = []
        self.work: Iterator[tuple[_Stream, int]] | None = None  # yields what it needs of a stream before it goes on

    def has(self, index: int) -> bool:
        pending = [(self, index)]
        while pending:
            stream, wanted = pending[-1]
            if wanted < len(stream.found) or stream.work is None:
                pending.pop()
            elif needed := next(stream.work, None):
                pending.append(needed)
            else:
                stream.work = None
        return index < len(self.found)


class Yields:
    def __init__(self, tables: ParseTables) -> None:
        """The tables must be trimmed."""
        self._pairs = tables.rules[tables.rules[:, 2] != NONE]
        self._steps = np.array([step[:2] for step in tables.unary_steps], np.int32).reshape(-1, 2)
        self._pairs_of: dict[int, list[list[int]]] = defaultdict(list)
        self._below: dict[int, list[int]] = defaultdict(list)
        self._entries: dict[int, dict[int, list[int]]] = defaultdict(
            lambda: defaultdict(list)
        )  # by length, then symbol
        for parent, *children in self._pairs.tolist():
            self._pairs_of[parent].append(children)
        for parent, child in self._steps.tolist():
            self._below[parent].append(child)
        for number, symbol in tables.lexicon.tolist():
            terminal = tables.terminals[number]
            self._entries[terminal.text.count(" ") + 1 if terminal.kind == "text" else 1][symbol].append(number)
        self._longest_entry = max(self._entries, default=0)
        self._reaches = [np.isfinite(tables.empty_costs)]  # for each length, the symbols that may have it
        self._streams: dict[tuple[int, int], _Stream] = {}

    def lengths(self) -> Iterator[int]:
        """Those that sentences have; past the limit, those that their parts have.

        Once no symbol has a length from n + 1 to 2n, none has a greater one.
        """
        if self._reaches[0][ROOT]:
            yield 0
        last = self._longest_entry
        parents, lefts, rights = self._pairs.T
        for length in count(1):
            if length > 2 * last:
                return
            reach = np.zeros_like(self._reaches[0])
            reach[list(self._entries[length])] = True
            for split in range(1, length):
                reach[parents[self._reaches[split][lefts] & self._reaches[length - split][rights]]] = True
            while (fresh := reach[self._steps[:, 1]] & ~reach[self._steps[:, 0]]).any():
                reach[self._steps[fresh, 0]] = True
            self._reaches.append(reach)
            last = max(last, length) if reach.any() else last
            if reach[ROOT] or (length > MAX_SENTENCE_WORDS and reach.any()):
                yield length

    def of_length(self, length: int) -> Iterator[Yield]:
        """`lengths` must have come this far."""
        if not length:
            yield ()
            return
        stream = self._stream(ROOT, length)
        for index in count():
            if not stream.has(index):
                return
            yield stream.found[index]

    def _stream(self, symbol: int, length: int) -> _Stream:
        if (symbol, length) not in self._streams:
            stream = self._streams[symbol, length] = _Stream()
            stream.work = self._merge(stream, symbol, length)
        return self._streams[symbol, length]

    def _merge(self, stream: _Stream, symbol: int, length: int) -> Iterator[tuple[_Stream, int]]:
        symbols, seen = [symbol], {symbol}
        for above in symbols:
            symbols += (fresh := [child for child in dict.fromkeys(self._below[above]) if child not in seen])
            seen.update(fresh)
        joins = [
            (self._stream(left, split), self._stream(right, length - split))
            for left, right in dict.fromkeys(tuple(pair) for parent in symbols for pair in self._pairs_of[parent])
            for split in range(1, length)
            if self._reaches[split][left] and self._reaches[length - split][right]
        ]
        words = sorted({terminal for parent in symbols for terminal in self._entries[length].get(parent, ())})
        queue: list[tuple[Yield, int, int, int]] = [((terminal,), NONE, 0, 0) for terminal in words]
        untried = [(join, 0, 0) for join in range(len(joins))]
        while True:
            for join, first, second in untried:
                left, right = joins[join]
                yield right, second
                if second == len(right.found):
                    first, second = first + 1, 0
                yield left, first
                if first < len(left.found):
                    heappush(queue, (left.found[first] + right.found[second], join, first, second))
            if not queue:
                return
            terminals, join, first, second = heappop(queue)
            untried = [] if join == NONE else [(join, first, second + 1)]
            if not stream.found or terminals != stream.found[-1]:
                stream.found.append(terminals)
                yield stream, 0  # a pause, in which whoever waits for this pattern takes it
