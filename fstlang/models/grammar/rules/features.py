"""Feature structures and their unification.

Stored values are immutable and canonical, so that equal structures are equal tuples. Unifying thaws them into a graph.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple, TypeAlias

from fstlang.base.limits import too_large
from fstlang.models.grammar import limits

GAP = "/"  # the feature that holds the missing category of S/NP
NAME = ""  # the feature that holds the name of a category which is itself a value
YES, NO = "+", "-"


class Variable(NamedTuple):
    name: str


class Bundle(NamedTuple):
    pairs: tuple[tuple[str, Value], ...] = ()  # sorted by feature
    shared_as: str = ""  # a variable that stands for this very bundle

    def get(self, feature: str) -> Value | None:
        return next((value for name, value in self.pairs if name == feature), None)

    def without(self, features: Collection[str]) -> Bundle:
        return self._replace(pairs=tuple(pair for pair in self.pairs if pair[0] not in features))

    def adding(self, feature: str, value: Value) -> Bundle:
        return bundle_of({**dict(self.pairs), feature: value}, self.shared_as)


Value: TypeAlias = str | Variable | Bundle
Path = tuple[str, ...]
NO_FEATURES = Bundle()


def bundle_of(values: dict[str, Value], shared_as: str = "") -> Bundle:
    return Bundle(tuple((name, values[name]) for name in sorted(values)), shared_as)


def paths_in(bundle: Bundle, above: Path = ()) -> Iterator[tuple[Path, Value]]:
    for name, value in bundle.pairs:
        yield (*above, name), value
        if isinstance(value, Bundle):
            yield from paths_in(value, (*above, name))


def variables_in(bundle: Bundle) -> list[str]:
    values = [bundle, *(value for _, value in paths_in(bundle))]
    names = (v.name if isinstance(v, Variable) else v.shared_as for v in values if not isinstance(v, str))
    return [name for name in names if name]


def depth_of(bundle: Bundle) -> int:
    return 1 + max((depth_of(value) for _, value in bundle.pairs if isinstance(value, Bundle)), default=0)


class Clash(NamedTuple):
    path: Path
    wanted: Value
    found: Value


class _Node:
    __slots__ = ("content", "merged_into")

    def __init__(self, content: str | dict[str, _Node] | None = None) -> None:
        self.content = content
        self.merged_into: _Node | None = None

    def current(self) -> _Node:
        node = self
        while node.merged_into:
            node = node.merged_into
        return node


def _thawed(value: Value, scope: dict[str, _Node], waiting: list[tuple[_Node, _Node]]) -> _Node:
    """`waiting` gets each bundle that is yet to be unified with the variable that stands for it."""
    if isinstance(value, str):
        return _Node(value)
    if isinstance(value, Variable):
        return scope.setdefault(value.name, _Node())
    node = _Node({name: _thawed(inner, scope, waiting) for name, inner in value.pairs})
    if value.shared_as:
        waiting.append((scope.setdefault(value.shared_as, _Node()), node))
    return node


def _merge(pairs: list[tuple[_Node, _Node]]) -> Clash | None:
    pending: list[tuple[_Node, _Node, Path]] = [(first, second, ()) for first, second in reversed(pairs)]
    while pending:
        first, second, path = pending.pop()
        first, second = first.current(), second.current()
        if first is second:
            continue
        if first.content is None:
            first.merged_into = second
            continue
        if isinstance(first.content, dict) and isinstance(second.content, dict):
            for name, inner in second.content.items():
                pending.append((first.content.setdefault(name, inner), inner, (*path, name)))
        elif second.content is not None and first.content != second.content:
            return Clash(path, _frozen(first), _frozen(second))
        second.merged_into = first
    return None


def _frozen(root: _Node) -> Value:
    """Variables are numbered in order of appearance, and one that links nothing is left out."""
    uses: Counter[_Node] = Counter()
    pending = [root]
    while pending:
        node = pending.pop().current()
        uses[node] += 1
        if uses[node] == 1 and isinstance(node.content, dict):
            pending += node.content.values()
    names: dict[_Node, str] = {}

    def freeze(node: _Node, depth: int) -> Value:
        if isinstance(node.content, str):
            return node.content
        if depth > limits.MAX_FEATURE_DEPTH:
            hint = "look for a rule that wraps a feature in itself without reading a word"
            raise too_large("levels of nested features", limits.MAX_FEATURE_DEPTH, hint)
        if node in names:
            return Variable(names[node])
        name = names.setdefault(node, str(len(names) + 1)) if uses[node] > 1 else ""
        if node.content is None:
            return Variable(name)
        inner = ((feature, node.content[feature].current()) for feature in sorted(node.content))
        return Bundle(
            tuple([(f, freeze(n, depth + 1)) for f, n in inner if n.content is not None or uses[n] > 1]), name
        )

    return freeze(root.current(), 0)


def _frozen_bundle(root: _Node) -> Bundle:
    frozen = _frozen(root)
    assert isinstance(frozen, Bundle)
    return frozen


def _thawed_in(bindings: Bundle, pattern: Bundle, waiting: list[tuple[_Node, _Node]]) -> tuple[_Node, dict[str, _Node]]:
    shared: dict[str, _Node] = {}
    scope = {name: _thawed(value, shared, waiting) for name, value in bindings.pairs}
    return _thawed(pattern, scope, waiting), scope


def bind(bindings: Bundle, pattern: Bundle, found: Bundle, kept: Collection[str]) -> Bundle | Clash:
    """The values of a rule's variables, as far as they are `kept`, once its `pattern` has met the features `found`."""
    waiting: list[tuple[_Node, _Node]] = []
    wanted, scope = _thawed_in(bindings, pattern, waiting)
    given = _thawed(found, {}, waiting)
    return _merge([*waiting, (wanted, given)]) or _frozen_bundle(_Node({v: scope[v] for v in scope if v in kept}))


def filled(bindings: Bundle, pattern: Bundle) -> Bundle | Clash:
    """The pattern with the values of its variables put in."""
    waiting: list[tuple[_Node, _Node]] = []
    node, _ = _thawed_in(bindings, pattern, waiting)
    return _merge(waiting) or _frozen_bundle(node)
