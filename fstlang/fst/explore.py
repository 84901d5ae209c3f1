"""Building a machine from a rule for each state's arcs: the reachable states are numbered breadth first. Linear."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from fstlang.base import limits
from fstlang.base.symbols import Alphabet
from fstlang.fst.table import Arc, ArcTable

State = TypeVar("State", bound=Hashable)
Move = tuple[int, int, State, float]  # an arc whose target has no number yet


def reachable(starts: Iterable[State], successors: Callable[[State], Iterable[State]]) -> list[State]:
    """The nodes of any graph that can be reached from those, breadth first."""
    seen = dict.fromkeys(starts)
    for node in (found := list(seen)):
        fresh = dict.fromkeys(other for other in successors(node) if other not in seen)
        seen |= fresh
        found += fresh
    return found


def explore(
    start: State,
    moves: Callable[[State], Iterable[Move[State]]],
    what: str,
    most: int = 0,
    cost: int = 1,
    hint: str = "",
) -> tuple[list[State], list[list[Arc]]]:
    """The states, and the arcs of each. Each state counts `cost` towards the limit of `most`, on `what`."""
    states, number_of, rows, most = [start], {start: 0}, list[list[Arc]](), most or limits.MAX_PRODUCT_STEPS
    for state in states:
        if len(states) * cost > most:
            raise limits.too_large(what, most, hint)
        rows.append([])
        for upper, lower, target, weight in moves(state):
            if (number := number_of.setdefault(target, len(states))) == len(states):
                states.append(target)
            rows[-1].append((upper, lower, number, weight))
    return states, rows


def explored_table(
    alphabet: Alphabet,
    start: State,
    moves: Callable[[State], Iterable[Move[State]]],
    final_weight: Callable[[State], float],
    what: str = "states",
) -> ArcTable:
    states, rows = explore(start, moves, what)
    return ArcTable.from_rows(alphabet, rows, dict(enumerate(map(final_weight, states))))
