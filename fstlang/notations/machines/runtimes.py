"""What the runtimes of HFST and lttoolbox ask of a machine. They read one side only, which is here the upper one."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from fstlang.base.diagnostics import FstlangWarning
from fstlang.base.symbols import EPSILON, FIRST_SYMBOL, MARKED_LETTER
from fstlang.fst.algebra._connect import strong_components
from fstlang.fst.algebra.flags import eliminate_flags, erase_flags, flag_tests
from fstlang.fst.algebra.optimization import optimize, trim
from fstlang.fst.algebra.relations import invert
from fstlang.fst.alphabet import extend_alphabet, renamed
from fstlang.fst.table import NOT_FINAL, ArcTable, Side, new_arcs
from fstlang.notations.machines._unfolding import unfold

UNFOLDED_ARCS = 15_000_000

Spellings = Mapping[str, Sequence[str]]


def notice(message: str) -> None:
    warnings.warn(message, FstlangWarning, stacklevel=2)


def for_lookup(table: ArcTable, reads: Side) -> ArcTable:
    """That side on top. Each flag that lookup heeds has both sides of an arc to itself, and the others are gone."""
    table = invert(table) if reads == "lower" else table
    if wildcard := table.label_of.get(MARKED_LETTER):
        notice("the export has no arcs for a letter with marks that has no composed form, unless the grammar names it")
        table = table.only_arcs((table.side("upper") != wildcard) & (table.side("lower") != wildcard))
        table = renamed(trim(table), {MARKED_LETTER: ""})
    flags = range(FIRST_SYMBOL, table.flags_end)
    upper, lower = table.side("upper"), table.side("lower")
    has_flag = ((upper >= flags.start) & (upper < flags.stop)) | ((lower >= flags.start) & (lower < flags.stop))

    def chain(upper: int, lower: int) -> list[tuple[int, int]]:
        lower = EPSILON if lower in flags else lower
        return [(upper, upper), (EPSILON, lower)][: 2 if lower else 1] if upper in flags else [(upper, lower)]

    return _with_chains(table, has_flag & (upper != lower), chain)


def respelt_arcs(table: ArcTable, uppers: Spellings, lowers: Spellings) -> ArcTable:
    """Those symbols of each side replaced by strings, which are aligned from the left."""
    table = extend_alphabet(table, [s for side in (uppers, lowers) for string in side.values() for s in string])
    label_of = table.label_of
    above, below = (
        {label_of[old]: [label_of[s] for s in new] for old, new in side.items()} for side in (uppers, lowers)
    )

    def chain(upper: int, lower: int) -> list[tuple[int, int]]:
        return list(zip_longest(above.get(upper, [upper]), below.get(lower, [lower]), fillvalue=EPSILON))

    is_respelt = np.isin(table.side("upper"), list(above)) | np.isin(table.side("lower"), list(below))
    return _with_chains(table, is_respelt, chain)


def _with_chains(
    table: ArcTable, is_replaced: NDArray[np.bool_], chain: Callable[[int, int], list[tuple[int, int]]]
) -> ArcTable:
    """Those arcs replaced by the chains for their pairs of labels. Arcs with one pair and one target share a chain."""
    if not is_replaced.any():
        return table
    arcs, places = table.arcs.copy(), np.flatnonzero(is_replaced)
    keys = arcs["upper"][places].astype(np.int64) << 32 | arcs["lower"][places]
    order = np.argsort(keys, kind="stable")
    pairs, starts = np.unique(keys[order], return_index=True)
    added, states = [], table.states
    for pair, group in zip(pairs.tolist(), np.split(places[order], starts[1:]), strict=True):
        first, *rest = chain(*divmod(pair, 1 << 32))
        targets, inverse = np.unique(arcs["target"][group], return_inverse=True)
        for upper, lower in reversed(rest):  # each new state has one arc
            added.append(links := new_arcs(targets, upper))
            links["lower"] = lower
            targets, states = np.arange(states, states + len(targets)), states + len(targets)
        arcs["upper"][group], arcs["lower"][group], arcs["target"][group] = *first, targets[inverse]
    sources = np.append(table.sources, np.arange(table.states, states))
    finals = np.append(table.finals, np.full(states - table.states, NOT_FINAL))
    table = ArcTable.packed(table.alphabet, sources, np.concatenate([arcs, *added]), finals)
    return optimize(table) if table.has_epsilons else table


def without_flags(table: ArcTable) -> ArcTable:
    """For a table from `for_lookup`. Where all features at once need too much, they go one by one."""
    if not table.has_flags:
        return table
    if raw := unfold(table, *flag_tests(table), UNFOLDED_ARCS):
        return optimize(erase_flags(ArcTable(table.alphabet, raw)))
    return eliminate_flags(table)


def has_silent_loop(table: ArcTable) -> bool:
    """Whether a loop reads nothing, with no flag that might stop it."""
    silent = table.only_arcs(table.side("upper") == EPSILON)
    components = np.frombuffer(strong_components(silent), np.int32)
    return bool((components[silent.sources] == components[silent.targets]).any())
