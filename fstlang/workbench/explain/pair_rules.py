"""Which two-level rules demand a change, and which a pair of strings breaks."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from fstlang.base.limits import LimitError
from fstlang.base.symbols import RESERVED, is_reserved
from fstlang.fst.algebra.optimization import optimize, trim
from fstlang.fst.algebra.rational import union, without_weights
from fstlang.fst.atoms import string
from fstlang.fst.rules.twolevel.constraints import TwoLevelRules, pair_symbol
from fstlang.fst.table import ArcTable
from fstlang.workbench.explain.explanation import DerivationStep
from fstlang.workbench.explain.stems import is_letter
from fstlang.workbench.paths import Form, SymbolPath, between, changing_arcs, paths_of, spelt, with_gaps
from fstlang.workbench.structure import Component, PairRuleInfo

MOST_ALIGNMENTS = 50
MOST_SUSPECTS = 8
FEW_DELETED_LETTERS = 12

Pairs = list[tuple[str, str]]


def _machine(block: Component) -> TwoLevelRules:
    assert isinstance(block.machine, TwoLevelRules)
    return block.machine


def _seen(block: Component, path: SymbolPath) -> Pairs:
    """The pairs that the rules see: of the flags, only those that they name."""
    seen_flags = _machine(block).seen_flags
    return [
        (upper.removeprefix(RESERVED), lower.removeprefix(RESERVED))
        for upper, lower in path.pairs
        if not is_reserved(upper + lower) or upper.removeprefix(RESERVED) in seen_flags
    ]


def pairs_with_lower(rules: TwoLevelRules, lowers: ArcTable) -> ArcTable:
    """A superset of the rules' pairs that have those lower strings.

    Taking all feasible pairs is quickest, since the lexicon soon prunes them. That fails where many letters may be
    deleted; then the rules are applied upwards, unless the result is too large or they test flags.
    """
    deleted = sum(is_letter(upper) for upper, lower in rules.changes if not lower)
    if deleted > FEW_DELETED_LETTERS and not rules.seen_flags:
        with suppress(LimitError):
            return optimize(rules.apply(lowers, downwards=False, if_small=True))
    return between(None, rules.unconstrained, lowers)


def steps_of_pairs(block: Component, upper: Form, lower: Form) -> list[DerivationStep] | None:
    """The rules hold all at once; they are shown one after another, each with the changes that it demands."""
    if not (path := next(paths_of(between(None, _machine(block).apply(string(upper)), lower)), None)):
        return None
    pairs = _seen(block, path)
    changed_by: dict[tuple[str, str], list[int]] = {}
    for at, (above, below) in enumerate(pairs):
        if spelt((above,)) and above != below:
            rule = next(_rules_behind(block, pairs, at), None)
            changed_by.setdefault((rule.name, rule.place) if rule else ("(the alphabet)", block.place), []).append(at)
    steps, form = [], [above for above, _ in pairs]
    for (name, place), places in sorted(changed_by.items(), key=lambda item: item[0][1] == block.place):
        before = with_gaps(form)
        for at in places:
            form[at] = pairs[at][1]
        steps.append(DerivationStep("rule", name, place, before, with_gaps(form)))
    return steps


def _rules_behind(block: Component, pairs: Pairs, at: int) -> Iterator[PairRuleInfo]:
    """The rules that forbid any other fate for this symbol here, and then those that merely allow this one."""
    about = [rule for rule in block.pair_rules if pair_symbol(*pairs[at]) in rule.centre]
    unchanged = [(pairs[at][0], pairs[at][0])] if pairs[at][0] else []
    broken = _machine(block).broken_by([*pairs[:at], *unchanged, *pairs[at + 1 :]])
    yield from (rule for rule in about if broken.intersection(rule.constraints).difference(rule.licensing))
    yield from (rule for rule in about if rule.licensing == rule.constraints)


def _broken_constraints(block: Component, alignments: ArcTable) -> list[set[int]]:
    """For each of the alignments that change least, those with the fewest first."""
    paths = islice(paths_of(alignments.with_arcs(weight=changing_arcs(alignments))), MOST_ALIGNMENTS)
    return sorted((_machine(block).broken_by(_seen(block, path)) for path in paths), key=len)


def broken_rules(block: Component, upper: Form, lower: Form) -> Sequence[str] | None:
    """The rules without which the pair would hold, with their places; None if the alphabet has no such pairs."""
    if not (broken := _broken_constraints(block, between(upper, _machine(block).unconstrained, lower))):
        return None
    rules = (rule for rule in block.pair_rules if broken[0].intersection(rule.constraints))
    return list(dict.fromkeys(f"{rule.name} ({rule.place})" for rule in rules))


def with_one_rule_less(block: Component, uppers: ArcTable) -> ArcTable:
    """What the strings would become without one or another of the constraints that stand in their way."""
    machine = _machine(block)
    broken = _broken_constraints(block, between(uppers, machine.unconstrained, None))
    suspects = list(dict.fromkeys(number for numbers in broken for number in sorted(numbers)))[:MOST_SUSPECTS]
    rests = ([rule for at, rule in enumerate(machine.constraints) if at != suspect] for suspect in suspects)
    return without_weights(union(*(trim(replace(machine, constraints=rest).apply(uppers)) for rest in rests)))
