"""Ambiguity and functionality, by the product of a transducer with itself (compare Hulden 2009). Quadratic.

Identity is tested by the delay between the two sides at each state (Allauzen and Mohri 2003), in linear time.
"""

from collections.abc import Iterator
from functools import cache
from itertools import product

from fstlang.base.diagnostics import FstlangError
from fstlang.base.symbols import EPSILON, IDENTITY, UNKNOWN
from fstlang.fst.algebra.boolean import complement
from fstlang.fst.algebra.delay import appended
from fstlang.fst.algebra.optimization import minimize, optimize
from fstlang.fst.algebra.rational import unweighted
from fstlang.fst.algebra.relations import compose, invert
from fstlang.fst.atoms import EMPTY_STRING, NOTHING
from fstlang.fst.explore import Move, explored_table
from fstlang.fst.table import NOT_FINAL, Arc, ArcTable

# Two paths for one upper string are still one path; or have just parted, the first by an arc that reads nothing while
# the second waits to read; or are apart.
_TOGETHER, _WAITING, _APART = range(3)

_Runs = tuple[int, int, int]
_Delay = tuple[tuple[int, ...], tuple[int, ...]]  # what each side has that the other has not yet
_Delayed = tuple[int, _Delay | None]
_NO_DELAY: _Delay = ((), ())


def ambiguous_domain(table: ArcTable) -> ArcTable:
    """The upper strings that have two alignments or more."""
    table = minimize(unweighted(table))

    @cache
    def reading(state: int) -> dict[int, list[Arc]]:
        arcs: dict[int, list[Arc]] = {}
        for arc in table.leaving(state):
            arcs.setdefault(IDENTITY if arc[0] == UNKNOWN else arc[0], []).append(arc)
        return arcs

    def steps(first: int, second: int, phase: int) -> Iterator[tuple[int, _Runs]]:
        for label, arcs in reading(first).items():
            if label != EPSILON or phase == _TOGETHER:
                for one, other in product(arcs, reading(second).get(label, ())):
                    yield label, (one[2], other[2], _TOGETHER if phase == _TOGETHER and one == other else _APART)
        for arc in reading(first).get(EPSILON, ()):
            yield EPSILON, (arc[2], second, max(phase, _WAITING))
        for arc in reading(second).get(EPSILON, ()) if phase == _APART else ():
            yield EPSILON, (first, arc[2], _APART)

    def moves(runs: _Runs) -> Iterator[Move[_Runs]]:
        return ((label, label, reached, 0) for label, reached in steps(*runs))

    def final_weight(runs: _Runs) -> float:
        return NOT_FINAL if runs[2] == _TOGETHER else float(table.finals[runs[0]] + table.finals[runs[1]])

    return optimize(
        explored_table(table.alphabet, (0, 0, _TOGETHER), moves, final_weight, "pairs of states to compare")
    )


def ambiguous_part(table: ArcTable) -> ArcTable:
    return compose(ambiguous_domain(table), table)


def unambiguous_part(table: ArcTable) -> ArcTable:
    return compose(complement(ambiguous_domain(table)), table)


def _delay_after(delay: _Delay, upper: int, lower: int) -> _Delay | None:
    """None once the sides differ."""
    above, below = delay
    if UNKNOWN in (upper, lower) or (upper == IDENTITY and (above or below)):
        return None
    up, down = appended(above, upper), appended(below, lower)
    shared = min(len(up), len(down))
    return (up[shared:], down[shared:]) if up[:shared] == down[:shared] else None


def changed_domain(table: ArcTable) -> ArcTable:
    """The upper strings that have a lower string other than themselves."""
    table = optimize(unweighted(table))

    def moves(delayed: _Delayed) -> Iterator[Move[_Delayed]]:
        state, delay = delayed
        if delay and max(map(len, delay)) > table.states:
            raise FstlangError("_notid takes a network in which no loop makes one side longer than the other")
        for upper, lower, target, _ in table.leaving(state):
            label = IDENTITY if upper == UNKNOWN else upper
            yield label, label, (target, delay and _delay_after(delay, upper, lower)), 0

    def final_weight(delayed: _Delayed) -> float:
        return NOT_FINAL if delayed[1] == _NO_DELAY else float(table.finals[delayed[0]])

    start: _Delayed = 0, _NO_DELAY
    return optimize(explored_table(table.alphabet, start, moves, final_weight, "states to compare the sides"))


def _is_identity(table: ArcTable) -> bool:
    """In a trim machine that changes nothing, each state is always reached with the same delay."""
    delays: dict[int, _Delay] = {0: _NO_DELAY}
    pending = [0]
    for state in pending:
        if table.finals[state] != NOT_FINAL and delays[state] != _NO_DELAY:
            return False
        for upper, lower, target, _ in table.leaving(state):
            delay = _delay_after(delays[state], upper, lower)
            if target not in delays:
                pending.append(target)
            if delay is None or delays.setdefault(target, delay) != delay:
                return False
    return True


# As in foma, a test gives the empty string for yes and the empty language for no.
def if_identity(table: ArcTable) -> ArcTable:
    return EMPTY_STRING if _is_identity(optimize(table)) else NOTHING


def if_functional(table: ArcTable) -> ArcTable:
    return if_identity(compose(invert(table), table))


def if_unambiguous(table: ArcTable) -> ArcTable:
    return EMPTY_STRING if ambiguous_domain(table).is_empty else NOTHING
