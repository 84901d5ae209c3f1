"""Token patterns as transducers, which read tests of words and write a bracket at each end of a group.

The construction is Thompson's (1968), and a rule's pattern must hold no edge.
The longest match is a depth-first search of the pairs of a state and a place. No pair is entered twice, so all the
matches of a text take time in proportion to its length times the arcs (Reps 1998).
"""

from collections.abc import Callable, Container, Mapping

from fstlang.base.symbols import EPSILON
from fstlang.fst.algebra.rational import concat, repeat, union
from fstlang.fst.atoms import string
from fstlang.fst.table import NOT_FINAL, ArcTable
from fstlang.text.spans import Chunk
from fstlang.text.token_patterns import SpanRule, TokenContext, TokenPattern

OPEN, CLOSE = "[", "]"

Extents = Mapping[int, list[tuple[int, set[int]]]]  # for the label of a test: each length, and where it matches so
Brackets = tuple[str, int, "Brackets"] | None  # the last bracket, its place, and those before it


def machine_of(pattern: TokenPattern, of_test: Callable[[TokenPattern], ArcTable]) -> ArcTable:
    """The regular operators, over whatever machines stand for the tests, the edge and gazetteers."""
    if pattern.is_one_word or pattern.operator in ("in", "edge"):
        return of_test(pattern)
    parts = [machine_of(part, of_test) for part in pattern.parts]
    match pattern.operator:
        case "or":
            return union(*parts)
        case "repeat":
            return repeat(parts[0], pattern.least, pattern.most)
        case "role":
            return concat(string([], [OPEN + pattern.text]), *parts, string([], [CLOSE]))
    return concat(*parts)


class PatternMachine:
    """A rule made ready for `TokenMatcher.matches`."""

    def __init__(self, rule: SpanRule) -> None:
        self.rule, self.contexts = rule, rule.contexts or (TokenContext(),)
        self.table = table = machine_of(TokenPattern("role", rule.label, (rule.pattern,)), lambda t: string([str(t)]))
        named, read = {str(part): part for part in rule.pattern.walk()}, table.labels_on("upper")
        self.tests = {label: named[table.symbol(label)] for label in read if label != EPSILON}
        self._is_final = (table.finals != NOT_FINAL).tolist()
        self._arcs = [
            [(upper, table.symbol(lower) if lower else "", target) for upper, lower, target, _ in table.leaving(state)]
            for state in range(table.states)
        ]

    def longest(
        self, start: int, extents: Extents, ends: Container[int], seen: set[tuple[int, int]], origin: int
    ) -> Chunk | None:
        """The longest match that stops at one of `ends`, counted from the place `origin`. Its parts are its groups."""
        furthest, best = start, None
        pending: list[tuple[int, int, Brackets]] = [(0, start, None)]
        while pending:
            state, place, brackets = pending.pop()
            if (state, place) in seen:
                continue
            seen.add((state, place))
            if self._is_final[state] and place > furthest and place in ends:
                furthest, best = place, brackets
            # Brackets are pushed first and so tried last, which makes groups greedy.
            for test, bracket, target in self._arcs[state]:
                if test == EPSILON:
                    pending.append((target, place, (bracket, place - origin, brackets) if bracket else brackets))
                else:
                    pending += [(target, place + length, brackets) for length, at in extents[test] if place in at]
        return _chunk_of(best) if best else None


def _chunk_of(brackets: Brackets) -> Chunk:
    """The brackets run backwards, so a closing one comes first. A group with no words is left out."""
    unopened: list[tuple[int, list[Chunk]]] = [(0, [])]
    while brackets:
        bracket, place, brackets = brackets
        if bracket == CLOSE:
            unopened.append((place, []))
        else:
            end, parts = unopened.pop()
            if end > place:
                unopened[-1][1].append(Chunk(bracket[1:], place, end, tuple(parts[::-1])))
    return unopened[0][1][0]
