"""One path for each row of children, so that a tree is counted once however many rules describe it.

That is done by weighted determinisation (Mohri 1997) of an automaton without epsilon arcs. It may take exponential
time, and need not end without the twins property, so the subsets are capped. An automaton that passes the cap serves
as it is, if its product with itself, which is quadratic, shows it to be unambiguous.
"""

from collections import defaultdict

from fstlang.base.diagnostics import FstlangError
from fstlang.base.limits import LimitError
from fstlang.models.grammar.limits import MAX_SPARE_STATES, MAX_SPARE_WEIGHTED_STATES
from fstlang.models.grammar.parsing.grounding import RuleAutomaton, Symbol
from fstlang.models.grammar.parsing.tables import LEAST_PROBABILITY
from fstlang.models.grammar.rules.numbering import Numbering

ROUNDING = 1e-9


def disambiguate(source: RuleAutomaton, starts: dict[int, float], name: str, *, is_weighted: bool) -> RuleAutomaton:
    """The part of `source` that `starts` reach, with state 0 as its start, which no arc enters."""
    copy = _copied(source, starts)
    most = 4 * len(copy.arcs) + (MAX_SPARE_WEIGHTED_STATES if is_weighted else MAX_SPARE_STATES)
    if result := _determinized(copy, most, is_weighted):
        return result
    if not _is_ambiguous(copy):
        return copy
    hint = "give the repeated or optional parts names of their own"
    if is_weighted:
        message = f"the rules of {name} repeat the same children in several ways, with probabilities"
        raise FstlangError(message, hint=hint)
    raise LimitError(f"the rules of {name} need more than the limit of {most:,} states", hint=hint)


def _copied(source: RuleAutomaton, starts: dict[int, float]) -> RuleAutomaton:
    copy, number = RuleAutomaton(), Numbering(-1)
    for old in number.keys:
        new = copy.add_state()
        for state, factor in (starts if old < 0 else {old: 1.0}).items():
            copy.arcs[new] += [(symbol, number(to), factor * p) for symbol, to, p in source.arcs[state]]
            for category, p in source.finals[state].items():
                copy.finals[new][category] = copy.finals[new].get(category, 0) + factor * p
    return copy


def _determinized(source: RuleAutomaton, most: int, is_weighted: bool) -> RuleAutomaton | None:
    result = RuleAutomaton()
    number: Numbering[tuple[tuple[int, float], ...]] = Numbering(((0, 1.0),))
    for subset in number.keys:
        if (new := result.add_state()) > most:
            return None
        moves: dict[Symbol, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        for state, residual in subset:
            for symbol, target, p in source.arcs[state]:
                moves[symbol][target] += max(residual * p, LEAST_PROBABILITY)
            for category, p in source.finals[state].items():
                result.finals[new][category] = result.finals[new].get(category, 0) + residual * p
        for symbol, reached in moves.items():
            total = sum(reached.values())
            if total > 1 + ROUNDING:  # weights that need not add up; the best tree is found only if no arc gains
                total = max(1.0, *reached.values())
            residuals = ((to, float(f"{reached[to] / total:.14g}") if is_weighted else 1.0) for to in sorted(reached))
            result.arcs[new].append((symbol, number(tuple(residuals)), total if is_weighted else 1.0))
    return result


def _is_ambiguous(automaton: RuleAutomaton) -> bool:
    """Whether two different paths read the same symbols and complete one category."""
    pairs = Numbering((0, 0, False))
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
