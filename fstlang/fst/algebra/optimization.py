"""Making a machine smaller without changing its relation.

Determinism here is over pairs of labels: a transducer is treated as an acceptor of aligned pairs.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from fstlang.base import limits
from fstlang.base.deferred import np
from fstlang.base.diagnostics import FstlangError
from fstlang.fst.algebra import _determinize as subsets
from fstlang.fst.algebra import _remove_epsilons as epsilon
from fstlang.fst.algebra import _shortest_distance as distance
from fstlang.fst.algebra._minimize import minimize as merge_equal_states
from fstlang.fst.algebra._trim import trim as trim_states
from fstlang.fst.table import ArcTable

if TYPE_CHECKING:
    from numpy.typing import NDArray

MILLIONTHS = 1_000_000


def negative_cycle() -> FstlangError:
    return FstlangError(
        "a loop has a negative weight, so no path is the best", hint="give the loop a weight of 0 or more"
    )


def most_subsets(*inputs: ArcTable) -> int:
    return limits.MAX_SUBSETS + limits.SUBSETS_PER_INPUT_STATE * sum(table.states for table in inputs)


def explosion(*inputs: ArcTable) -> limits.LimitError:
    hint = "a machine that must remember many symbols back grows exponentially; try a shorter window"
    return limits.too_large("states to make it deterministic", most_subsets(*inputs), hint)


def trim(table: ArcTable) -> ArcTable:
    return ArcTable(table.alphabet, trim_states(table))


def remove_epsilons(table: ArcTable) -> ArcTable:
    if not table.has_epsilons:
        return table
    raw = epsilon.remove_epsilons(trim(table))
    if raw is None:
        raise negative_cycle()
    return ArcTable(table.alphabet, raw)


def optimize(table: ArcTable) -> ArcTable:
    """A small equivalent of any table. Every operation ends with this."""
    return optimize_trimmed(trim(table))


def optimize_trimmed(table: ArcTable, spare_subsets: int = limits.MAX_OPTIMIZING_SUBSETS) -> ArcTable:
    """As `optimize`, for a table with no dead states.

    Weights stay on their arcs, and a machine whose deterministic form would explode stays as it is,
    so that this always ends soon.
    """
    if (
        table.is_weighted
        and table.has_epsilons
        and table.weights[(table.side("upper") | table.side("lower")) == 0].any()
    ):
        table = remove_epsilons(table)
    budget = spare_subsets + 4 * table.states
    raw = subsets.determinize(table, budget, min(200 * budget, limits.MAX_SUBSET_MEMBERS))
    if raw is not None:
        table = ArcTable(table.alphabet, raw)
    return ArcTable(table.alphabet, merge_equal_states(table))


def determinize(table: ArcTable) -> ArcTable:
    """At most one arc for each state and pair of labels. Not every weighted machine has such a form."""
    if table.is_deterministic:
        return table
    table = trim(table)
    if table.is_weighted:
        raw = subsets.determinize_weighted(remove_epsilons(table), most_subsets(table), limits.MAX_SUBSET_MEMBERS)
    else:
        raw = subsets.determinize(table, most_subsets(table), limits.MAX_SUBSET_MEMBERS)
    if raw is None:
        raise explosion(table)
    return ArcTable(table.alphabet, raw)


def distances_to_final(table: ArcTable) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """From each state, the least weight in millionths, and the fewest symbols that have that weight."""
    found = distance.distances_to_final(table)
    if found is None:
        raise negative_cycle()
    return np.frombuffer(found[0], np.int64), np.frombuffer(found[1], np.int32)


def minimize(table: ArcTable) -> ArcTable:
    """The deterministic machine with the fewest states. Equivalent acceptors give equal arrays, up to rounding."""
    table = determinize(trim(table))
    if not table.is_weighted:
        return ArcTable(table.alphabet, merge_equal_states(trim(table)))
    # Weights are pushed to the front so that equal futures look equal. What every path has to pay goes at the end.
    ahead = distances_to_final(table)[0]
    weights, finals = (np.round(column.astype(np.float64) * MILLIONTHS) for column in (table.weights, table.finals))
    pushed = table.with_arcs(weight=(weights + ahead[table.targets] - ahead[table.sources]) / MILLIONTHS)
    pushed = pushed.with_finals((finals - ahead + ahead[0]) / MILLIONTHS)
    return ArcTable(table.alphabet, merge_equal_states(pushed))
