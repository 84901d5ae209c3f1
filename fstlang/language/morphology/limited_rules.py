"""Rules that end in `if` or `unless`.

Where such rules first meet entries with an attribute that they test, the words are split by the tests that they pass,
and each part gets the rules that hold for it. What is left is an ordinary union of compositions.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial

from fstlang.base.diagnostics import Source
from fstlang.language import syntax
from fstlang.language.conditions import AttributeTest, holds, tests_in
from fstlang.language.morphology.attributes import by_tests
from fstlang.language.morphology.partition import Partition, carriers
from fstlang.language.rewriting import either, mapped, with_body
from fstlang.language.syntax import Name, Node

Tests = frozenset[AttributeTest]


def _lines(rules: syntax.Replace | syntax.TwoLevel) -> Iterable[syntax.Rewrite | syntax.PairRule]:
    return rules.rewrites if isinstance(rules, syntax.Replace) else rules.rules


def _holding(rules: syntax.Replace | syntax.TwoLevel, passed: Tests) -> Node:
    kept = [line for line in _lines(rules) if not line.condition or holds(line.condition, passed)]
    if isinstance(rules, syntax.TwoLevel):
        return replace(rules, rules=tuple(line for line in kept if isinstance(line, syntax.PairRule)))
    return replace(rules, rewrites=tuple(line for line in kept if isinstance(line, syntax.Rewrite)))


def limited(rules: syntax.Replace | syntax.TwoLevel) -> Node:
    if not any(line.condition for line in _lines(rules)):
        return rules
    return syntax.Limited(rules.span, rules, _holding(rules, frozenset()))


def tests_of(rules: syntax.Replace | syntax.TwoLevel) -> Tests:
    return frozenset(test for line in _lines(rules) if line.condition for test in tests_in(line.condition))


class Binder:
    def __init__(self, foreign: set[Source]) -> None:
        self._foreign = foreign  # other notations have neither attributes nor conditions
        self._open_tests = cache(self._find_open_tests)
        self._attributes = cache(self._find_attributes)
        self._decided = cache(self._decide)
        self._partition = cache(lambda tests: Partition(partial(by_tests, tests=tests)))

    def bound(self, node: Node) -> Node:
        """The parts of the node are bound already."""
        if not (tests := self._open_tests(node)) or self._attributes(node).isdisjoint(t.attribute for t in tests):
            return node
        parts = self._partition(tests).of(node)
        return either(node.span, [self._for(part, passed) for passed, part in parts.items()])

    def _is_foreign(self, node: Node) -> bool:
        return isinstance(node, Name) and node.target is not None and node.target.span.source in self._foreign

    def _find_open_tests(self, node: Node) -> Tests:
        if isinstance(node, syntax.Limited):
            return tests_of(node.rules)
        parts = () if self._is_foreign(node) else carriers(node) if isinstance(node, Name) else node.children()
        return frozenset().union(*map(self._open_tests, parts))

    def _find_attributes(self, node: Node) -> frozenset[str]:
        if isinstance(node, syntax.Entries):
            return frozenset(node.attributes)
        return frozenset().union(*map(self._attributes, () if self._is_foreign(node) else carriers(node)))

    def _for(self, node: Node, passed: Tests) -> Node:
        """Each rule is made once for each outcome of its own tests."""
        return self._decided(node, passed & tests) if (tests := self._open_tests(node)) else node

    def _decide(self, node: Node, passed: Tests) -> Node:
        if isinstance(node, syntax.Limited):
            return _holding(node.rules, passed) if passed else node.otherwise
        if isinstance(node, Name):
            return with_body(node, self._for(carriers(node)[0], passed))
        return mapped(node, partial(self._for, passed=passed))
