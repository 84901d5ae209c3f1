"""Which strings a transducer treats in more than one way."""

from collections.abc import Iterator
from functools import cache
from itertools import product

from fstlang.base import limits
from fstlang.base.diagnostics import FstlangError
from fstlang.base.symbols import EPSILON, IDENTITY, UNKNOWN
from fstlang.fst.algebra.boolean import complement
from fstlang.fst.algebra.optimization import minimize, optimize
from fstlang.fst.algebra.rational import unweighted
from fstlang.fst.algebra.relations import compose, invert
from fstlang.fst.atoms import EMPTY_STRING, NOTHING
from fstlang.fst.table import NOT_FINAL, Arc, ArcTable

# Two paths for one upper string are still one path; or have just parted, the first by an arc that reads nothing while
# the second waits to read; or are apart.
_TOGETHER, _WAITING, _APART = range(3)

_Runs = tuple[int, int, int]
_Lead = tuple[tuple[int, ...], tuple[int, ...]]  # what each side has that the other has not yet
_LEVEL: _Lead = ((), ())


def ambiguous_domain(table: ArcTable) -> ArcTable:
    """The upper strings that have two alignments or more."""
    table = minimize(unweighted(table))

    @cache
    def reading(state: int) -> dict[int, list[Arc]]:
        arcs: dict[int, list[Arc]] = {}
        for arc in table.leaving(state):
            arcs.setdefault(IDENTITY if arc[0] == UNKNOWN else arc[0], []).append(arc)
        return arcs

    def moves(first: int, second: int, phase: int) -> Iterator[tuple[int, _Runs]]:
        for label, arcs in reading(first).items():
            if label != EPSILON or phase == _TOGETHER:
                for one, other in product(arcs, reading(second).get(label, ())):
                    yield label, (one[2], other[2], _TOGETHER if phase == _TOGETHER and one == other else _APART)
        for arc in reading(first).get(EPSILON, ()):
            yield EPSILON, (arc[2], second, max(phase, _WAITING))
        for arc in reading(second).get(EPSILON, ()) if phase == _APART else ():
            yield EPSILON, (first, arc[2], _APART)

    found: list[_Runs] = [(0, 0, _TOGETHER)]
    number_of = {found[0]: 0}
    rows: list[list[Arc]] = []
    for runs in found:
        if len(found) > limits.MAX_PRODUCT_STEPS:
            raise limits.too_large("pairs of states to compare", limits.MAX_PRODUCT_STEPS)
        rows.append([])
        for label, reached in moves(*runs):
            if number_of.setdefault(reached, len(found)) == len(found):
                found.append(reached)
            rows[-1].append((label, label, number_of[reached], 0))
    is_final = (table.finals != NOT_FINAL).tolist()
    finals = {at: 0 for at, (a, b, phase) in enumerate(found) if phase != _TOGETHER and is_final[a] and is_final[b]}
    return optimize(ArcTable.from_rows(table.alphabet, rows, finals))


def ambiguous_part(table: ArcTable) -> ArcTable:
    return compose(ambiguous_domain(table), table)


def unambiguous_part(table: ArcTable) -> ArcTable:
    return compose(complement(ambiguous_domain(table)), table)


def _lead_after(lead: _Lead, upper: int, lower: int) -> _Lead | None:
    """None once the sides differ."""
    above, below = lead
    if UNKNOWN in (upper, lower) or (upper == IDENTITY and (above or below)):
        return None
    up, down = above + (upper,) * (upper != EPSILON), below + (lower,) * (lower != EPSILON)
    shared = min(len(up), len(down))
    return (up[shared:], down[shared:]) if up[:shared] == down[:shared] else None


def changed_domain(table: ArcTable) -> ArcTable:
    """The upper strings that have a lower string other than themselves."""
    table = optimize(unweighted(table))
    found: list[tuple[int, _Lead | None]] = [(0, _LEVEL)]
    number_of = {found[0]: 0}
    rows: list[list[Arc]] = []
    for state, lead in found:
        if len(found) > limits.MAX_PRODUCT_STEPS:
            raise limits.too_large("states to compare the sides", limits.MAX_PRODUCT_STEPS)
        if lead and max(map(len, lead)) > table.states:
            raise FstlangError("_notid takes a network in which no loop makes one side longer than the other")
        rows.append([])
        for upper, lower, target, _ in table.leaving(state):
            reached = target, lead and _lead_after(lead, upper, lower)
            if number_of.setdefault(reached, len(found)) == len(found):
                found.append(reached)
            label = IDENTITY if upper == UNKNOWN else upper
            rows[-1].append((label, label, number_of[reached], 0))
    finals = {at: 0 for at, (state, lead) in enumerate(found) if lead != _LEVEL and table.finals[state] != NOT_FINAL}
    return optimize(ArcTable.from_rows(table.alphabet, rows, finals))


def _is_identity(table: ArcTable) -> bool:
    """In a trim machine that changes nothing, one side leads by the same symbols whenever a state is reached."""
    leads: dict[int, _Lead] = {0: _LEVEL}
    pending = [0]
    for state in pending:
        if table.finals[state] != NOT_FINAL and leads[state] != _LEVEL:
            return False
        for upper, lower, target, _ in table.leaving(state):
            lead = _lead_after(leads[state], upper, lower)
            if target not in leads:
                pending.append(target)
            if lead is None or leads.setdefault(target, lead) != lead:
                return False
    return True


# As in foma, a test gives the empty string for yes and the empty language for no.
def if_identity(table: ArcTable) -> ArcTable:
    return EMPTY_STRING if _is_identity(optimize(table)) else NOTHING


def if_functional(table: ArcTable) -> ArcTable:
    return if_identity(compose(invert(table), table))


def if_unambiguous(table: ArcTable) -> ArcTable:
    return EMPTY_STRING if ambiguous_domain(table).is_empty else NOTHING
