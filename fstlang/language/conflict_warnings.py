"""Telling the writer of two-level rules which of them conflict."""

from collections.abc import Iterator, Sequence

from fstlang.base.diagnostics import Diagnostic
from fstlang.base.settings import CompileSettings
from fstlang.fst.algebra.cascade import Cascade, Relation
from fstlang.fst.rules.twolevel.constraints import Pair, TwoLevelRules
from fstlang.language import syntax

KIND = "conflict of rules"


def conflict_warnings(
    rules: Sequence[syntax.PairRule], compiled: Relation, settings: CompileSettings
) -> Iterator[Diagnostic]:
    hint = (
        "neither rule's contexts include the other's, so neither can win; narrow one, as with `except`"
        if settings.resolve_conflicts
        else "a word with that place gets no form; narrow one rule, as with `except`,"
        " or let the more specific one win with --resolve-conflicts"
    )
    assert isinstance(compiled, Cascade)
    [machine] = compiled.stages
    assert isinstance(machine, TwoLevelRules)
    for conflict in machine.conflicts:
        first, second = (rules[number] for number in conflict.rules)
        one, other = map(_written, conflict.pairs)
        if first.span == second.span:
            clash = f'the rule "{first.name}" conflicts with itself: it demands both {one} and {other}'
        else:
            clash = (
                f'the rules "{first.name}" (line {first.span.line}) and "{second.name}" conflict:'
                f" one demands {one} and the other {other}"
            )
        context = " ".join([*map(_written, conflict.left), "_", *map(_written, conflict.right)])
        word = "".join(upper for upper, _ in (*conflict.left, conflict.pairs[0], *conflict.right))
        example = f", as in {word}" if word else ""
        yield Diagnostic(f"{clash} in the context {context}{example}", second.span, hint, "warning", KIND)


def _written(pair: Pair) -> str:
    return pair[0] if pair[0] == pair[1] else f"{pair[0] or 0}:{pair[1] or 0}"
