"""Tables from arcs whose symbols are spelt as other tools spell them."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from fstlang.base.symbols import ANY_UNKNOWN, IDENTITY, SAME_UNKNOWN, UNKNOWN, Flag
from fstlang.fst.algebra.optimization import optimize
from fstlang.fst.atoms import numbered
from fstlang.fst.table import Arc, ArcTable

HFST_EPSILONS = ("@0@", "@_EPSILON_SYMBOL_@")
TextArc = tuple[int, int, str, str, float]  # source, target, upper, lower, weight; an empty side is epsilon


def table_of_arcs(
    start: int, arcs: Sequence[TextArc], finals: Mapping[int, float], known: Iterable[str] = ()
) -> ArcTable:
    """From states with any numbers, and symbols as other tools spell them."""
    symbols = list({side for arc in arcs for side in arc[2:4]}.union(known))
    number_of = {text: number for number, text in enumerate(symbols)}
    states = {
        old: new for new, old in enumerate(dict.fromkeys([start, *finals, *(end for arc in arcs for end in arc[:2])]))
    }
    rows: list[list[Arc]] = [[] for _ in states]
    for source, target, upper, lower, weight in arcs:
        rows[states[source]].append((number_of[upper], number_of[lower], states[target], weight))
    ends = {states[state]: weight for state, weight in finals.items()}
    return with_symbols_of_ours(ArcTable.from_rows((), rows, ends), symbols)


def with_symbols_of_ours(table: ArcTable, symbols: Sequence[str]) -> ArcTable:
    """From a table whose labels are places in a list of symbols, as other tools spell them."""
    wildcards = {SAME_UNKNOWN: IDENTITY, ANY_UNKNOWN: UNKNOWN}
    ours = {text: flag.symbol if (flag := Flag.parse(text)) else text for text in symbols if text not in wildcards}
    alphabet, label_of = numbered(ours.values())
    labels = np.array([wildcards.get(text) or label_of[ours[text]] for text in symbols], np.int32)
    sides = labels[table.side("upper")], labels[table.side("lower")]
    upper, lower = (np.where((side == IDENTITY) & (sides[0] != sides[1]), UNKNOWN, side) for side in sides)
    return optimize(table.with_arcs(alphabet, upper=upper, lower=lower))
