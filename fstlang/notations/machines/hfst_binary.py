"""HFST's saved transducers: each is a header, and then a machine as OpenFst, foma or optimized lookup has it.

The optimized-lookup format is that of Silfverberg and Lindén (2009). Reading is linear in the file, before the table is
optimized.
"""

import struct
from collections.abc import Container, Iterator
from typing import Any

from fstlang.base.diagnostics import FstlangError
from fstlang.base.limits import MAX_WEIGHT
from fstlang.base.symbols import Flag
from fstlang.fst.table import NOT_FINAL, ArcTable
from fstlang.notations.machines.att import HFST_EPSILONS, TextArc, table_of_arcs

MAGIC = b"HFST\0"
_OPENFST_MAGIC = 0x7EB2FDD6
_FOMA_END = b"##end##\n"
_NO_SYMBOL, _NO_TARGET = 0xFFFF, 0xFFFFFFFF
_TRANSITIONS_START = 1 << 31  # a target from here on is a row of the transition table, and else of the index


class _Bytes:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.at = 0

    def take(self, size: int) -> bytes:
        if not 0 <= size <= len(self.data) - self.at:
            raise ValueError
        self.at += size
        return self.data[self.at - size : self.at]

    def fields(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack("<" + layout, self.take(struct.calcsize("<" + layout)))

    def text(self) -> str:
        return self.take(*self.fields("i")).decode()

    def terminated_text(self) -> str:
        return self.take(self.data.index(0, self.at) + 1 - self.at)[:-1].decode()

    def rows(self, layout: str, count: int) -> list[tuple[Any, ...]]:
        return list(struct.iter_unpack("<" + layout, self.take(count * struct.calcsize("<" + layout))))

    def symbol_table(self) -> dict[int, str]:
        self.fields("i")
        self.text()
        _, size = self.fields("qq")
        rows = [(self.text(), self.fields("q")[0]) for _ in range(size)]
        if any("\0" in symbol for symbol, _ in rows):
            raise ValueError
        return {number: "" if symbol in HFST_EPSILONS else symbol for symbol, number in rows}


def parts_of(data: bytes, name: str) -> Iterator[tuple[str, ArcTable | bytes]]:
    """Each machine, or its text if that is foma's, after its name. Damage raises ValueError or LookupError."""
    rest = _Bytes(data)
    while rest.at < len(data):
        magic, size = rest.fields("5sHx")
        if magic != MAGIC:
            raise ValueError
        header = rest.take(size).decode(errors="replace").split("\0")
        properties = dict(zip(header[::2], header[1::2], strict=False))
        kind, title = properties["type"], properties.get("name", "")
        if kind == "FOMA":
            yield title, rest.take(data.index(_FOMA_END, rest.at) + len(_FOMA_END) - rest.at)
        elif kind == "TROPICAL_OPENFST":
            yield title, _openfst(rest)
        elif kind in ("HFST_OL", "HFST_OLW"):
            yield title, _optimized_lookup(rest)
        else:
            raise FstlangError(f"HFST's {kind!r} format cannot be read", name, "convert it with hfst-fst2fst -t")


def _openfst(rest: _Bytes) -> ArcTable:
    if (*rest.fields("i"), rest.text(), rest.text()) != (_OPENFST_MAGIC, "vector", "standard"):
        raise ValueError
    _, has_tables, _, start, states, _ = rest.fields("iiQqqq")
    uppers = rest.symbol_table() if has_tables & 1 else {}
    lowers = rest.symbol_table() if has_tables & 2 else uppers
    arcs: list[TextArc] = []
    finals: dict[int, float] = {}
    for state in range(states):
        final, count = rest.fields("fq")
        if final != NOT_FINAL:
            finals[state] = final
        arcs += [
            (state, target, uppers[upper], lowers[lower], weight)
            for upper, lower, weight, target in rest.rows("iifi", count)
            if weight != NOT_FINAL
        ]
    return _checked_table(start, arcs, finals, [*uppers.values(), *lowers.values()])


def _optimized_lookup(rest: _Bytes) -> ArcTable:
    """A state is a row that says whether it is final, and then its arcs or, in the index, a row for each input symbol.

    The states of the index overlap, so a row counts only if it names the symbol that leads to it.
    """
    _, symbol_count, index_size, transition_count, _, _, is_weighted, *_ = rest.fields("HH13I")
    symbols = [rest.terminated_text() for _ in range(symbol_count)]
    symbols[0] = ""
    index = rest.rows("HI", index_size)
    transitions = rest.rows("HHIf" if is_weighted else "HHI", transition_count)
    first_arcs: dict[int, list[int]] = {}  # for each state of the index, where the arcs for each symbol begin
    for row, (symbol, target) in enumerate(index):
        if symbol != _NO_SYMBOL:
            first_arcs.setdefault(row - 1 - symbol, []).append(target - _TRANSITIONS_START)
    epsilons = {number for number, symbol in enumerate(symbols) if not symbol or Flag.parse(symbol)}
    arcs: list[TextArc] = []
    finals: dict[int, float] = {}
    pending, seen = [0], {0}
    for state in pending:
        if state >= _TRANSITIONS_START:
            row = state - _TRANSITIONS_START
            if transitions[row][:3] == (_NO_SYMBOL, _NO_SYMBOL, 1):
                finals[state] = sum(transitions[row][3:])
            leaving = _run(transitions, row + 1, range(_NO_SYMBOL))
        else:
            if index[state][0] == _NO_SYMBOL and index[state][1] != _NO_TARGET:
                finals[state] = struct.unpack("<f", struct.pack("<I", index[state][1]))[0] if is_weighted else 0
            groups = ((row, transitions[row][0]) for row in first_arcs.get(state, ()))
            leaving = [arc for row, s in groups for arc in _run(transitions, row, epsilons if s in epsilons else (s,))]
        for upper, lower, target, *weight in leaving:
            arcs.append((state, target, symbols[upper], symbols[lower], sum(weight)))
            if target not in seen:
                seen.add(target)
                pending.append(target)
    return _checked_table(0, arcs, finals, symbols)


def _run(transitions: list[tuple[Any, ...]], start: int, inputs: Container[int]) -> list[tuple[Any, ...]]:
    end = start
    while end < len(transitions) and transitions[end][0] in inputs:
        end += 1
    return transitions[start:end]


def _checked_table(start: int, arcs: list[TextArc], finals: dict[int, float], symbols: list[str]) -> ArcTable:
    if not all(abs(weight) <= MAX_WEIGHT for weight in (*finals.values(), *(arc[4] for arc in arcs))):
        raise ValueError
    return table_of_arcs(start, arcs, finals, symbols)
