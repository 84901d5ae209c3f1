"""Flags in the Xerox calculus, where a flag is an ordinary symbol until a word is looked up.

So the readers of that notation spell flags as plain text, and `with_live_flags` makes them flags at the end.
"""

from functools import partial, reduce

from fstlang.base.symbols import EPSILON, RESERVED, Flag, is_flag
from fstlang.fst.algebra.cascade import Cascade
from fstlang.fst.algebra.flags import eliminate_flags
from fstlang.fst.algebra.optimization import optimize
from fstlang.fst.algebra.relations import compose
from fstlang.fst.alphabet import renamed, respelt
from fstlang.fst.table import Arc, ArcTable


def with_live_flags(table: ArcTable) -> ArcTable:
    flags = {symbol: Flag.parse(symbol) for symbol in table.alphabet if symbol.startswith("@")}
    return renamed(table, {symbol: flag.symbol for symbol, flag in flags.items() if flag})


def with_plain_flags(table: ArcTable) -> ArcTable:
    if not table.has_flags:
        return table
    return respelt(table, [s.removeprefix(RESERVED) if is_flag(s) and Flag.parse(s) else s for s in table.alphabet])


def eliminate_plain_flags(table: ArcTable, feature: ArcTable | None = None) -> ArcTable:
    return with_plain_flags(eliminate_flags(with_live_flags(table), feature.alphabet if feature else None))


def compose_past_flags(*tables: ArcTable) -> ArcTable:
    """Composition in which flags count as empty, and the machines share their features."""
    live = list(map(with_live_flags, tables))
    if sum(table.has_flags for table in live) < 2:
        return with_plain_flags(Cascade(live).table)
    return with_plain_flags(reduce(partial(compose, shared_flags=True), live))


def compose_flags_apart(first: ArcTable, second: ArcTable) -> ArcTable:
    """Composition in which flags count as empty, and each machine obeys only its own."""
    return with_plain_flags(compose(with_live_flags(first), with_live_flags(second)))


def with_two_sided_flags(table: ArcTable) -> ArcTable:
    """Each flag on an arc of its own, on both sides."""
    is_a_flag = {label for symbol, label in table.label_of.items() if Flag.parse(symbol)}
    rows: list[list[Arc]] = [[] for _ in range(table.states)]
    for state in range(table.states):
        for upper, lower, target, weight in table.leaving(state):
            source = state
            for flag in dict.fromkeys(label for label in (upper, lower) if label in is_a_flag):
                rows[source].append((flag, flag, len(rows), 0))
                source = len(rows)
                rows.append([])
            upper, lower = (EPSILON if label in is_a_flag else label for label in (upper, lower))
            rows[source].append((upper, lower, target, weight))
    return optimize(ArcTable.from_rows(table.alphabet, rows, dict(enumerate(table.finals.tolist()))))
