"""Intersecting and subtracting transducers that align their two sides differently.

This is not computable in general. We follow one machine, and let the other consume what the first has read and
written as soon as it can. While that backlog stays bounded the result is exact; otherwise we refuse.
Both machines must share an alphabet and have no flags and no epsilon arcs.
"""

from collections.abc import Callable, Hashable, Iterable
from functools import cache
from typing import TypeVar

from fstlang.base import limits
from fstlang.base.diagnostics import FstlangError
from fstlang.base.symbols import EPSILON, FIRST_SYMBOL
from fstlang.fst.algebra.optimization import optimize
from fstlang.fst.table import NOT_FINAL, Arc, ArcTable

Backlog = tuple[int, ...]
Follower = tuple[int, Backlog, Backlog]  # a state, and the upper and lower labels that it has yet to consume
Tracked = TypeVar("Tracked", bound=Hashable)

START: Follower = (0, (), ())


class UnboundedDelay(FstlangError):
    def __init__(self, cause: str = "") -> None:
        super().__init__(
            f"cannot tell which pairs these transducers share: they align their two sides differently, and {cause}",
            hint="in general no machine holds the answer; restrict one of them to a finite set of words first",
        )


def _fits(label: int, backlog: Backlog) -> bool:
    """Whether an arc's label is no obstacle to consuming the backlog."""
    return label == EPSILON or not backlog or label == backlog[0] or max(label, backlog[0]) < FIRST_SYMBOL


class _Following:
    def __init__(self, table: ArcTable) -> None:
        self.table = table
        self.leaving = cache(table.leaving)
        self.advance = cache(self._advance)
        self.steps = 0

    def spend(self) -> None:
        self.steps += 1
        if self.steps > limits.MAX_PRODUCT_STEPS:
            raise UnboundedDelay(f"following both takes more than the limit of {limits.MAX_PRODUCT_STEPS:,} steps")

    def final_weight(self, follower: Follower) -> float:
        state, uppers, lowers = follower
        return NOT_FINAL if uppers or lowers else float(self.table.finals[state])

    def _advance(self, follower: Follower, upper: int, lower: int) -> dict[Follower, float]:
        """Where the follower can stand, and at what cost, once the leader has taken an arc."""
        state, uppers, lowers = follower
        first = state, uppers + (upper,) * (upper != EPSILON), lowers + (lower,) * (lower != EPSILON)
        if max(len(first[1]), len(first[2])) > limits.MAX_DELAY:
            raise UnboundedDelay(f"one gets more than the limit of {limits.MAX_DELAY} symbols ahead")
        waiting: dict[Follower, float] = {}
        costs, pending = {first: 0.0}, [first]
        while pending:
            self.spend()
            state, uppers, lowers = here = pending.pop()
            if not uppers and not lowers:
                waiting[here] = costs[here]
                continue
            for up, down, target, weight in self.leaving(state):
                if not (_fits(up, uppers) and _fits(down, lowers)):
                    continue
                if (up and not uppers) or (down and not lowers):
                    waiting[here] = costs[here]
                    continue
                if up and down and max(up, down) < FIRST_SYMBOL:
                    # Whether two unknown symbols are equal is known only if one arc gave both.
                    if not (upper and lower and len(uppers) == len(lowers) == 1):
                        raise UnboundedDelay("it depends on whether two unknown symbols are the same")
                    if up != upper:
                        continue
                there = target, uppers[bool(up) :], lowers[bool(down) :]
                if costs[here] + weight < costs.get(there, NOT_FINAL):
                    costs[there] = costs[here] + weight
                    pending.append(there)
        return waiting


def _product(
    leader: ArcTable,
    following: _Following,
    start: Tracked,
    advance: Callable[[Tracked, int, int], Iterable[tuple[Tracked, float]]],
    final_weight: Callable[[Tracked], float],
) -> ArcTable:
    states = [(0, start)]
    number_of = {states[0]: 0}
    rows: list[list[Arc]] = []
    finals = {}
    for state, tracked in states:
        following.spend()
        finals[len(rows)] = float(leader.finals[state]) + final_weight(tracked)
        rows.append([])
        for upper, lower, target, weight in leader.leaving(state):
            for advanced, cost in advance(tracked, upper, lower):
                number = number_of.setdefault((target, advanced), len(states))
                if number == len(states):
                    states.append((target, advanced))
                rows[-1].append((upper, lower, number, weight + cost))
    return optimize(ArcTable.from_rows(leader.alphabet, rows, finals))


def intersection_with_delay(leader: ArcTable, other: ArcTable) -> ArcTable:
    following = _Following(other)
    return _product(leader, following, START, lambda *move: following.advance(*move).items(), following.final_weight)


def difference_with_delay(kept: ArcTable, removed: ArcTable) -> ArcTable:
    following = _Following(removed)

    def advance(followers: frozenset[Follower], upper: int, lower: int) -> list[tuple[frozenset[Follower], float]]:
        return [(frozenset(there for here in followers for there in following.advance(here, upper, lower)), 0)]

    def final_weight(followers: frozenset[Follower]) -> float:
        return NOT_FINAL if any(following.final_weight(here) != NOT_FINAL for here in followers) else 0

    return _product(kept, following, frozenset([START]), advance, final_weight)
