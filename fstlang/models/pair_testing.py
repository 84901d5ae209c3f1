"""Running pair tests. Each gives the alignment of its two forms, so the rules judge it one by one, with no lexicon."""

import warnings
from collections.abc import Iterator
from functools import partial

from fstlang.base.diagnostics import Diagnostic, FstlangError, FstlangWarning, Source, listed, noting_more_results
from fstlang.fst.algebra.cascade import Cascade
from fstlang.fst.algebra.optimization import optimize
from fstlang.fst.atoms import string
from fstlang.fst.rules.twolevel.constraints import Pair, TwoLevelRules
from fstlang.fst.transducer import Transducer
from fstlang.language import syntax
from fstlang.language.build import Build
from fstlang.language.syntax import Assertion, Definition
from fstlang.models.testing import Outcome, modules_under_test
from fstlang.notations.twolc.pair_tests import PairTest, tests_in_comments, tests_in_file
from fstlang.workbench.check.entries import needed_by


def run_comments(build: Build, only: str | None = None, *, imported_too: bool = False) -> Iterator[Outcome]:
    for module in modules_under_test(build, imported_too=imported_too):
        for definition in module.definitions:
            if isinstance(definition.body, syntax.TwolcRules) and only in (None, definition.name):
                judge = _Judge(build, definition)
                yield from map(judge.outcome, list(tests_in_comments(module.source, judge.rules.alphabet)))


def _two_level_blocks(build: Build) -> list[Definition]:
    return [d for d in needed_by([build.chosen]) if isinstance(d.body, syntax.TwolcRules | syntax.TwoLevel)]


def run_file(build: Build, source: Source, *, is_positive: bool) -> Iterator[Outcome]:
    if len(blocks := _two_level_blocks(build)) != 1:
        message = f"pair tests need one set of two-level rules, and {build.chosen.name} has {len(blocks) or 'none'}"
        raise FstlangError(
            message, source.name, "name the file of the rules as MODEL, or choose their block with --use"
        )
    judge = _Judge(build, blocks[0])
    return map(judge.outcome, list(tests_in_file(source, judge.rules.alphabet, is_positive=is_positive)))


def _written(pair: Pair) -> str:
    return ":".join(dict.fromkeys(side or "0" for side in pair))


class _Judge:
    def __init__(self, build: Build, definition: Definition) -> None:
        build.compiler.build(definition)
        build.compiler.report.raise_errors()
        relation, body = build.compiler.relation(definition), definition.body
        assert isinstance(relation, Cascade)
        assert isinstance(relation.stages[0], TwoLevelRules)
        assert isinstance(body, syntax.TwolcRules | syntax.TwoLevel)
        self.name, self.rules, self.written = definition.name, relation.stages[0], body.rules
        self.changes = set(self.rules.changes)

    def outcome(self, test: PairTest) -> Outcome:
        shown, objection = " ".join(map(_written, test.pairs)), self._objection(test.pairs)
        failure = None
        if bool(objection) == test.is_positive:
            failure = Diagnostic(f"test failed: {shown} {objection or 'is allowed by every rule'}", test.span)
        elif not test.is_positive and (flaw := self._flaw(test)):
            # hfst-pair-test passes it, and real grammars have such tests.
            message = f"{test.span}: the negative test {shown} {flaw}, so it checks no rule"
            warnings.warn(message, FstlangWarning, stacklevel=1)
        upper, lower = ("".join(pair[side] for pair in test.pairs) for side in (0, 1))
        assertion = Assertion(test.span, "<->" if test.is_positive else "-/>", (upper,), (lower,))
        return Outcome(self.name, assertion, failure, partial(self._results, test.pairs))

    def _flaw(self, test: PairTest) -> str:
        """What makes a negative test hold whatever the rules say."""
        above, below = test.lengths
        return f"has lines of {above} and {below} symbols" if above != below else self._infeasible(test.pairs)

    def _infeasible(self, pairs: list[Pair]) -> str:
        for upper, lower in pairs:
            if upper in self.rules.must_change if upper == lower else (upper, lower) not in self.changes:
                return f"has the pair {upper or 0}:{lower or 0}, which is not in the alphabet"
        return ""

    def _objection(self, pairs: list[Pair]) -> str:
        if infeasible := self._infeasible(pairs):
            return infeasible
        numbers = sorted({rule for at in self.rules.broken_by(pairs) for rule in self.rules.constraints[at].rules})
        names = dict.fromkeys(f'"{self.written[at].name}" (line {self.written[at].span.line})' for at in numbers)
        return f"breaks {listed(list(names))}" if names else ""

    def _results(self, pairs: list[Pair]) -> str:
        upper = [symbol for symbol, _ in pairs if symbol]
        with noting_more_results():
            forms = Transducer(optimize(self.rules.apply(string(upper))), self.name).generator.texts("".join(upper))
        return f"{''.join(upper)} generates {listed(forms)}"
