"""foma's saved networks, which are gzipped text."""

from __future__ import annotations

import gzip
import re
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

from fstlang.base.decoding import GZIP_MAGIC
from fstlang.base.diagnostics import FstlangError, FstlangWarning
from fstlang.base.files import unpacked
from fstlang.base.symbols import ANY_UNKNOWN, FIRST_SYMBOL, IDENTITY, RESERVED, SAME_UNKNOWN, UNKNOWN
from fstlang.fst.algebra.cascade import Cascade
from fstlang.fst.algebra.rational import union, unweighted
from fstlang.fst.alphabet import renamed
from fstlang.fst.splits import by_longest_match
from fstlang.fst.table import NOT_FINAL, ArcTable
from fstlang.fst.transducer import Transducer
from fstlang.language.loader import Loader, module_of_models
from fstlang.language.syntax import Module
from fstlang.notations.machines import hfst_binary
from fstlang.notations.machines.att import TextArc, table_of_arcs, table_to_export, upright

HEADER = "##foma-net 1.0##\n"
MOST_SYMBOLS = 32_000  # foma numbers them in 16 bits

_NETWORK = re.compile(r"##props##\n([^\n]*)\n##sigma##\n(.*?)##states##\n(.*?)-1 -1 -1 -1 -1\n.*?##end##\n?", re.DOTALL)
_UNNAMED = re.compile("[0-9A-F]{5,8}")  # foma gives such a network a random number
_SPECIAL = {0: "", 1: ANY_UNKNOWN, 2: SAME_UNKNOWN}


def read_foma_binary(paths: Sequence[Path], loader: Loader) -> Module:
    """Several networks are read as the lookup tools read them: flookup composes them, and hfst-lookup tries each."""
    path = paths[0]
    data, stem = _unpacked(loader.bytes_of(path), str(path)), path.name.partition(".")[0]
    machines = machines_in(data, str(path))
    if data.startswith(hfst_binary.MAGIC):
        if len(machines) > 1 and all(machine.name.startswith('"') for machine in machines):
            hint = "give the twolc file itself"
            raise FstlangError("this file holds more than one machine, each a two-level rule", str(path), hint)
        whole = union(*(machine.table for machine in machines))
        machines = [Transducer(whole if loader.reads_later_stage else upright(whole), stem)]
    elif len(machines) > 1 and all(_UNNAMED.fullmatch(machine.name) for machine in machines):
        machines = [Transducer(Cascade([machine.table for machine in machines]).table, stem)]
    elif len(machines) > 1:
        message = f"this file holds {len(machines)} named networks, and {machines[-1].name} is the default"
        loader.report.warn(message, str(path), "choose one with --use")
    return module_of_models(path, machines)


def _unpacked(data: bytes, name: str) -> bytes:
    return unpacked(data, Path(name)) if data.startswith(GZIP_MAGIC) else data


def machines_in(data: bytes, name: str) -> list[Transducer]:
    """In the order in which they were saved, so that the last was the top of the stack."""
    data = _unpacked(data, name)
    if not data.startswith((hfst_binary.MAGIC, HEADER.encode())):
        hint = "for a binary of OpenFst, write it as a .att file with fstprint"
        raise FstlangError("this is not a network saved by foma or HFST", name, hint)
    tool = "HFST" if data.startswith(hfst_binary.MAGIC) else "foma"
    try:
        if tool == "foma":
            return [_machine(text) for text in data.decode().split(HEADER)[1:]]
        return [
            Transducer(_machine(part.decode().removeprefix(HEADER)).table if isinstance(part, bytes) else part, title)
            for title, part in hfst_binary.parts_of(data, name)
        ]
    except (ValueError, LookupError):
        raise FstlangError(f"this {tool} binary is damaged", name, f"save it again from {tool}") from None


def _machine(text: str) -> Transducer:
    if "\0" in text or not (parts := _NETWORK.fullmatch(text)):
        raise ValueError
    rows = (line.partition(" ") for line in parts[2].split("\n") if line)
    symbols = {int(number): symbol or "\n" for number, _, symbol in rows} | _SPECIAL
    arcs: list[TextArc] = []
    finals: dict[int, float] = {}
    state = 0
    for line in parts[3].splitlines():
        numbers = list(map(int, line.split()))
        if len(numbers) > 3:  # a state's first line also gives its number and whether it is final
            state, *numbers, is_final = numbers
            finals |= {state: 0} if is_final == 1 else {}
        if numbers[-1] >= 0:
            arcs.append((state, numbers[-1], symbols[numbers[0]], symbols[numbers[-2]], 0))
    return Transducer(table_of_arcs(0, arcs, finals, symbols.values()), parts[1].split()[-1])


def as_foma_binary(model: Transducer) -> bytes:
    table = by_longest_match(table_to_export(model, "foma"))
    if table.is_weighted:
        warnings.warn("foma has no weights; the export leaves them out", FstlangWarning, stacklevel=1)
    table = renamed(unweighted(table), {s: s.removeprefix(RESERVED) for s in table.alphabet if s.startswith(RESERVED)})
    if len(table.alphabet) > MOST_SYMBOLS:
        raise FstlangError(f"foma cannot hold more than {MOST_SYMBOLS:,} symbols")
    sigma = {0: "@_EPSILON_SYMBOL_@"} | ({1: ANY_UNKNOWN, 2: SAME_UNKNOWN} if table.is_open else {})
    sigma |= dict(enumerate(table.alphabet, FIRST_SYMBOL))
    states = list(_state_lines(table))
    arity, finals = 1 if table.is_acceptor else 2, (table.finals != NOT_FINAL).sum()
    name = re.sub(r"[^A-Za-z0-9]", "", model.name)[:30] or "fstlang"
    # After the counts: the number of paths, five properties, and whether it is complete or sorted, unknown or false.
    properties = f"{arity} {len(table.arcs)} {table.states} {len(states) + 1} {finals} -3 2 2 2 2 2 2 {name}"
    symbols = [f"{number} {symbol}" for number, symbol in sigma.items()]
    lines = ["##props##", properties, "##sigma##", *symbols, "##states##", *states, "-1 -1 -1 -1 -1", "##end##", ""]
    return gzip.compress((HEADER + "\n".join(lines)).encode(), 6, mtime=0)


def _state_lines(table: ArcTable) -> Iterator[str]:
    theirs = {IDENTITY: 2, UNKNOWN: 1}
    for state, final in enumerate(table.finals.tolist()):
        arcs = [
            f"{theirs.get(up, up)} {theirs.get(down, down)} {target}" for up, down, target, _ in table.leaving(state)
        ]
        yield f"{state} {arcs[0] if arcs else '-1 -1 -1'} {int(final != NOT_FINAL)}"
        yield from arcs[1:]
