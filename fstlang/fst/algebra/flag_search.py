"""Finding the paths that pass their flags, in machines too large or with too many flags to eliminate them.

As in lookup, only the flags on the side that is read count.
"""

from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fstlang.base import limits
from fstlang.base.symbols import EPSILON, FIRST_SYMBOL, Flag
from fstlang.fst.algebra._flag_search import FlagSearch
from fstlang.fst.algebra.flags import explore_settings
from fstlang.fst.algebra.optimization import distances_to_final, trim
from fstlang.fst.table import ArcTable, Side

FEW_STATES = 2000


class Unfolded(NamedTuple):
    table: ArcTable  # trim; the flags are still on its arcs, but every path passes them
    is_whole: bool


def is_flag_on(table: ArcTable, side: Side) -> NDArray[np.bool_]:
    return (table.side(side) >= FIRST_SYMBOL) & (table.side(side) < table.flags_end)


def _is_spelt(table: ArcTable, side: Side) -> NDArray[np.bool_]:
    is_there: NDArray[np.bool_] = table.side(side) != EPSILON
    return is_there & ~is_flag_on(table, side)


def _variables(table: ArcTable, side: Side) -> list[dict[int, Flag]]:
    """The flags by feature, in order of first use. Features that are compared with each other go together."""
    used, first_use = np.unique(table.side(side)[is_flag_on(table, side)], return_index=True)
    parsed = ((label, _parsed(table.symbol(label))) for label in used[np.argsort(first_use)].tolist())
    flags = {label: flag for label, flag in parsed if flag}
    head_of = {name: name for flag in flags.values() for name in (flag.feature, flag.value)}
    for flag in (flag for flag in flags.values() if flag.operator == "E"):
        joined, head = head_of[flag.value], head_of[flag.feature]
        head_of = {name: head if old == joined else old for name, old in head_of.items()}
    variables: dict[str, dict[int, Flag]] = {}
    for label, flag in flags.items():
        variables.setdefault(head_of[flag.feature], {})[label] = flag
    return [group for group in variables.values() if any(flag.operator in "RDUE" for flag in group.values())]


_parsed = lru_cache(1 << 16)(Flag.parse)


@lru_cache(1024)
def _moves(flags: frozenset[Flag]) -> dict[Flag, list[int]]:
    """For one variable, what each flag makes of each of its numbered settings; -1 where it fails."""
    ordered = dict(enumerate(sorted(flags)))
    rows = [{arc[0]: arc[2] for arc in row} for row in explore_settings(ordered, (), limits.MAX_FLAG_MOVES)]
    return {flag: [row.get(at, -1) for row in rows] for at, flag in ordered.items()}


def _search(table: ArcTable, side: Side, variables: Collection[dict[int, Flag]]) -> FlagSearch:
    move_of = [-1] * (FIRST_SYMBOL + len(table.alphabet))
    sizes: list[int] = []
    moves: list[tuple[int, list[int]]] = []
    for variable, flags in enumerate(variables):
        targets = _moves(frozenset(flags.values()))
        sizes.append(len(next(iter(targets.values()))))
        for label, flag in flags.items():
            move_of[label] = len(moves)
            moves.append((variable, targets[flag]))
    budget = limits.MAX_FLAG_SEARCH_STEPS if len(variables) <= limits.MAX_FLAG_SEARCH_FEATURES else 0
    return FlagSearch(table, side == "lower", move_of, sizes, moves, budget)


def _live_arcs(table: ArcTable, side: Side, variables: list[dict[int, Flag]]) -> NDArray[np.bool_]:
    if not variables:
        return np.ones(len(table.arcs), np.bool_)
    try:
        search = _search(table, side, variables)
        search.look_ahead()
        return np.frombuffer(search.live_arcs(), np.bool_)
    except OverflowError:
        halves = (variables[: len(variables) // 2], variables[len(variables) // 2 :]) if variables[1:] else ([], [])
        return _live_arcs(table, side, halves[0]) & _live_arcs(table, side, halves[1])


def live_arcs(table: ArcTable, side: Side) -> NDArray[np.bool_]:
    """For each arc of a trim table, whether it lies on a path that passes.

    Where the features are too entangled to be judged together, they are judged in groups, and some dead arcs stay.
    """
    return _live_arcs(table, side, _variables(table, side))


def sides_to_read(table: ArcTable) -> tuple[Side, ...]:
    """One side will do where both have the same flags."""
    one_sided = (is_flag_on(table, "upper") | is_flag_on(table, "lower")) & (table.side("upper") != table.side("lower"))
    return ("upper", "lower") if one_sided.any() else ("upper",)


def trim_by_flags(table: ArcTable, *sides: Side) -> ArcTable:
    """Without the arcs that flags keep every word from using, when read from those sides or else from either."""
    table = trim(table)
    if not table.has_flags:
        return table
    is_live = np.logical_or.reduce([live_arcs(table, side) for side in sides or sides_to_read(table)])
    return table if is_live.all() else trim(table.only_arcs(is_live))


def unfolded(table: ArcTable, side: Side, most: int) -> Unfolded:
    """The paths that pass, in some `most` states. If that is not all of them, it is the lightest and shortest."""
    table = trim(table)
    if not (table.has_flags and (variables := _variables(table, side))):
        return Unfolded(table, is_whole=True)
    search = _search(table, side, variables)
    counts = (_is_spelt(table, "upper") | _is_spelt(table, "lower")).astype(np.int32)
    weights, lengths = distances_to_final(table.with_arcs(upper=counts, lower=counts))
    raw, is_whole = search.unfold(weights, lengths, table.flags_end, min(most, FEW_STATES))
    if not is_whole:
        with suppress(OverflowError):  # the search then goes on without lookahead
            search.look_ahead()
        raw, is_whole = search.unfold(weights, lengths, table.flags_end, most)
    return Unfolded(trim(ArcTable(table.alphabet, raw)), is_whole)
