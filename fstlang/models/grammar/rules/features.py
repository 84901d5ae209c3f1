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


class FeatureVariable(NamedTuple):
    name: str


class FeatureStructure(NamedTuple):
    pairs: tuple[tuple[str, Value], ...] = ()  # sorted by feature
    shared_as: str = ""  # a variable that stands for this very bundle

    def get(self, feature: str) -> Value | None:
        return next((value for name, value in self.pairs if name == feature), None)

    def without(self, features: Collection[str]) -> FeatureStructure:
        return self._replace(pairs=tuple(pair for pair in self.pairs if pair[0] not in features))

    def adding(self, feature: str, value: Value) -> FeatureStructure:
        return structure_of({**dict(self.pairs), feature: value}, self.shared_as)


Value: TypeAlias = str | FeatureVariable | FeatureStructure
Path = tuple[str, ...]
NO_FEATURES = FeatureStructure()


def structure_of(values: dict[str, Value], shared_as: str = "") -> FeatureStructure:
    return FeatureStructure(tuple((name, values[name]) for name in sorted(values)), shared_as)


def paths_in(structure: FeatureStructure, above: Path = ()) -> Iterator[tuple[Path, Value]]:
    for name, value in structure.pairs:
        yield (*above, name), value
        if isinstance(value, FeatureStructure):
            yield from paths_in(value, (*above, name))


def variables_in(structure: FeatureStructure) -> list[str]:
    values = [structure, *(value for _, value in paths_in(structure))]
    names = (v.name if isinstance(v, FeatureVariable) else v.shared_as for v in values if not isinstance(v, str))
    return [name for name in names if name]


def depth_of(structure: FeatureStructure) -> int:
    return 1 + max((depth_of(value) for _, value in structure.pairs if isinstance(value, FeatureStructure)), default=0)


class Clash(NamedTuple):
    path: Path
    wanted: Value
    found: Value


class _FeatureNode:
    __slots__ = ("content", "forward")

    def __init__(self, content: str | dict[str, _FeatureNode] | None = None) -> None:
        self.content = content
        self.forward: _FeatureNode | None = None

    def dereference(self) -> _FeatureNode:
        node = self
        while node.forward:
            node = node.forward
        return node


def _to_graph(
    value: Value, scope: dict[str, _FeatureNode], waiting: list[tuple[_FeatureNode, _FeatureNode]]
) -> _FeatureNode:
    """`waiting` gets each bundle that is yet to be unified with the variable that stands for it."""
    if isinstance(value, str):
        return _FeatureNode(value)
    if isinstance(value, FeatureVariable):
        return scope.setdefault(value.name, _FeatureNode())
    node = _FeatureNode({name: _to_graph(inner, scope, waiting) for name, inner in value.pairs})
    if value.shared_as:
        waiting.append((scope.setdefault(value.shared_as, _FeatureNode()), node))
    return node


def _unify_nodes(pairs: list[tuple[_FeatureNode, _FeatureNode]]) -> Clash | None:
    pending: list[tuple[_FeatureNode, _FeatureNode, Path]] = [(first, second, ()) for first, second in reversed(pairs)]
    while pending:
        first, second, path = pending.pop()
        first, second = first.dereference(), second.dereference()
        if first is second:
            continue
        if first.content is None:
            first.forward = second
            continue
        if isinstance(first.content, dict) and isinstance(second.content, dict):
            for name, inner in second.content.items():
                pending.append((first.content.setdefault(name, inner), inner, (*path, name)))
        elif second.content is not None and first.content != second.content:
            return Clash(path, _to_value(first), _to_value(second))
        second.forward = first
    return None


def _to_value(root: _FeatureNode) -> Value:
    """Variables are numbered in order of appearance, and one that links nothing is left out."""
    uses: Counter[_FeatureNode] = Counter()
    pending = [root]
    while pending:
        node = pending.pop().dereference()
        uses[node] += 1
        if uses[node] == 1 and isinstance(node.content, dict):
            pending += node.content.values()
    names: dict[_FeatureNode, str] = {}

    def freeze(node: _FeatureNode, depth: int) -> Value:
        if isinstance(node.content, str):
            return node.content
        if depth > limits.MAX_FEATURE_DEPTH:
            hint = "look for a rule that wraps a feature in itself without reading a word"
            raise too_large("levels of nested features", limits.MAX_FEATURE_DEPTH, hint)
        if node in names:
            return FeatureVariable(names[node])
        name = names.setdefault(node, str(len(names) + 1)) if uses[node] > 1 else ""
        if node.content is None:
            return FeatureVariable(name)
        inner = ((feature, node.content[feature].dereference()) for feature in sorted(node.content))
        return FeatureStructure(
            tuple([(f, freeze(n, depth + 1)) for f, n in inner if n.content is not None or uses[n] > 1]), name
        )

    return freeze(root.dereference(), 0)


def _frozen_bundle(root: _FeatureNode) -> FeatureStructure:
    frozen = _to_value(root)
    assert isinstance(frozen, FeatureStructure)
    return frozen


def _thawed_in(
    bindings: FeatureStructure, pattern: FeatureStructure, waiting: list[tuple[_FeatureNode, _FeatureNode]]
) -> tuple[_FeatureNode, dict[str, _FeatureNode]]:
    shared: dict[str, _FeatureNode] = {}
    scope = {name: _to_graph(value, shared, waiting) for name, value in bindings.pairs}
    return _to_graph(pattern, scope, waiting), scope


def unify(
    bindings: FeatureStructure, pattern: FeatureStructure, found: FeatureStructure, kept: Collection[str]
) -> FeatureStructure | Clash:
    """The values of a rule's variables, as far as they are `kept`, once its `pattern` has met the features `found`."""
    waiting: list[tuple[_FeatureNode, _FeatureNode]] = []
    wanted, scope = _thawed_in(bindings, pattern, waiting)
    given = _to_graph(found, {}, waiting)
    return _unify_nodes([*waiting, (wanted, given)]) or _frozen_bundle(
        _FeatureNode({v: scope[v] for v in scope if v in kept})
    )


def instantiate(bindings: FeatureStructure, pattern: FeatureStructure) -> FeatureStructure | Clash:
    """The pattern with the values of its variables put in."""
    waiting: list[tuple[_FeatureNode, _FeatureNode]] = []
    node, _ = _thawed_in(bindings, pattern, waiting)
    return _unify_nodes(waiting) or _frozen_bundle(node)
