"""One path for each row of children, so that a tree is counted once however many rules describe it."""

from collections import defaultdict

from fstlang.base.diagnostics import FstlangError
from fstlang.base.limits import LimitError
from fstlang.models.grammar.parsing.grounding import Automaton, Numbering, Symbol

SPARE_STATES = 20_000
TINY = 1e-300


def disambiguate(source: Automaton, starts: dict[int, float], name: str, *, is_weighted: bool) -> Automaton:
    """The part of `source` that `starts` reach, with state 0 as its start, which no arc enters."""
    copy = _copied(source, starts)
    # Chances that fade at different rates keep subsets apart for ever, so those get little room.
    most = 4 * len(copy.arcs) + (100 if is_weighted else SPARE_STATES)
    if result := _determinized(copy, most, is_weighted):
        return result
    if not _is_ambiguous(copy):
        return copy
    hint = "give the repeated or optional parts names of their own"
    if is_weighted:
        raise FstlangError(
            f"the rules of {name} repeat the same children in several ways, with probabilities", hint=hint
        )
    raise LimitError(f"the rules of {name} need more than the limit of {most:,} states", hint=hint)


def _copied(source: Automaton, starts: dict[int, float]) -> Automaton:
    copy = Automaton()
    number: Numbering[int] = Numbering()
    number(-1)
    for old in number.keys:
        new = copy.add_state()
        for state, factor in (starts if old < 0 else {old: 1.0}).items():
            copy.arcs[new] += [
                (symbol, number(to), factor * probability) for symbol, to, probability in source.arcs[state]
            ]
            for category, probability in source.finals[state].items():
                copy.finals[new][category] = copy.finals[new].get(category, 0) + factor * probability
    return copy


def _determinized(source: Automaton, most: int, is_weighted: bool) -> Automaton | None:
    """A subset holds each state's share of the probability that leads there (Mohri 1997)."""
    result = Automaton()
    number: Numbering[tuple[tuple[int, float], ...]] = Numbering()
    number(((0, 1.0),))
    for subset in number.keys:
        if (new := result.add_state()) > most:
            return None
        moves: dict[Symbol, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        for state, residual in subset:
            for symbol, target, probability in source.arcs[state]:
                moves[symbol][target] += max(residual * probability, TINY)
            for category, probability in source.finals[state].items():
                result.finals[new][category] = result.finals[new].get(category, 0) + residual * probability
        for symbol, reached in moves.items():
            total = sum(reached.values())
            residuals = ((to, float(f"{reached[to] / total:.14g}") if is_weighted else 1.0) for to in sorted(reached))
            result.arcs[new].append((symbol, number(tuple(residuals)), total if is_weighted else 1.0))
    return result


def _is_ambiguous(automaton: Automaton) -> bool:
    """Whether two paths that read the same and have parted complete one category."""
    pairs: Numbering[tuple[int, int, bool]] = Numbering()
    pairs((0, 0, False))
    for first, second, have_parted in pairs.keys:
        if have_parted and automaton.finals[first].keys() & automaton.finals[second].keys():
            return True
        targets = defaultdict(list)
        for symbol, target, _ in automaton.arcs[second]:
            targets[symbol].append(target)
        for symbol, target, _ in automaton.arcs[first]:
            for other in targets[symbol]:
                pairs((target, other, have_parted or target != other))
    return False
