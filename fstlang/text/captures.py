"""A pattern as a transducer that reads tests of words and writes brackets, and the search for its matches."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fstlang.base.symbols import EPSILON
from fstlang.fst import atoms
from fstlang.fst.algebra import rational
from fstlang.fst.table import NOT_FINAL, ArcTable
from fstlang.text.matcher import TokenMatcher, places_in
from fstlang.text.spans import Chunk
from fstlang.text.token_patterns import TokenContext, TokenPattern

OPEN, CLOSE = "[", "]"

Point = tuple[int, int]  # a state and a place
Trail = tuple[str, int, "Trail"] | None  # the last bracket, its place, and those before it


class _Step(NamedTuple):
    test: TokenPattern | None
    bracket: str
    target: int


class Marker:
    def __init__(self, label: str, pattern: TokenPattern, contexts: Sequence[TokenContext]) -> None:
        self.pattern, self.contexts = pattern, contexts or [TokenContext()]
        self._tests: dict[str, TokenPattern] = {}
        self.table = table = self._machine(TokenPattern("role", label, (pattern,)))
        self._is_final = (table.finals != NOT_FINAL).tolist()
        # The search takes the last first, so a role holds as many words as it can.
        self._steps = [
            [
                _Step(None, table.symbol(written) if written else "", target)
                if read == EPSILON
                else _Step(self._tests[table.symbol(read)], "", target)
                for read, written, target, _ in table.leaving(state)
            ]
            for state in range(table.states)
        ]

    def _machine(self, pattern: TokenPattern) -> ArcTable:
        if pattern.is_one_word or pattern.operator == "in":
            self._tests[str(pattern)] = pattern
            return atoms.string([str(pattern)])
        parts = [self._machine(part) for part in pattern.parts]
        match pattern.operator:
            case "or":
                return rational.union(*parts)
            case "repeat":
                return rational.repeat(parts[0], pattern.least, pattern.most)
            case "role":
                return rational.concat(atoms.string([], [OPEN + pattern.text]), *parts, atoms.string([], [CLOSE]))
        return rational.concat(*parts)

    def matches(self, text: TokenMatcher, *, share_last_role: bool = False) -> Iterator[Chunk]:
        """The longest matches from the left, as places in the text. The parts of each are its roles."""
        starts, ends = [], []
        for left, right in map(text.bounds, self.contexts):
            starts.append(set(places_in(left & text.across(self.pattern, right, forwards=False))))
            ends.append(set(places_in(right)) if starts[-1] else set())
        if not any(starts):
            return
        stretches = {
            test: [(length, set(places_in(bits))) for length, bits in sorted(text.stretches(test).items())]
            for test in self._tests.values()
        }
        # A point past the last match that was seen before leads nowhere, which keeps the search linear (Reps 1998).
        seen: list[set[Point]] = [set() for _ in starts]
        free = 0
        for start in sorted(set().union(*starts)):
            if start >= free:
                ways = zip(starts, ends, seen, strict=True)
                found = [self._longest(start, stretches, to, met) for at, to, met in ways if start in at]
                if match := max(filter(None, found), key=lambda chunk: chunk.end, default=None):
                    yield match
                    free = match.end
                    if share_last_role and match.parts and match.parts[-1].start > start:
                        free, seen = match.parts[-1].start, [set() for _ in starts]

    def _longest(
        self, start: int, stretches: dict[TokenPattern, list[tuple[int, set[int]]]], ends: set[int], seen: set[Point]
    ) -> Chunk | None:
        furthest, best = start, None
        pending: list[tuple[int, int, Trail]] = [(0, start, None)]
        while pending:
            state, place, trail = pending.pop()
            if (state, place) in seen:
                continue
            seen.add((state, place))
            if self._is_final[state] and place > furthest and place in ends:
                furthest, best = place, trail
            for test, bracket, target in self._steps[state]:
                if test is None:
                    pending.append((target, place, (bracket, place, trail) if bracket else trail))
                else:
                    pending += [(target, place + length, trail) for length, at in stretches[test] if place in at]
        return _chunk_of(best) if best else None


def _chunk_of(trail: Trail) -> Chunk:
    """The trail runs backwards, so a closing bracket comes first. A role with no words is left out."""
    unopened: list[tuple[int, list[Chunk]]] = [(0, [])]
    while trail:
        bracket, place, trail = trail
        if bracket == CLOSE:
            unopened.append((place, []))
        else:
            end, parts = unopened.pop()
            unopened[-1][1].extend([Chunk(bracket[1:], place, end, tuple(parts[::-1]))] * (end > place))
    return unopened[0][1][0]
