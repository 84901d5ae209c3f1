"""Feature structures and their unification, as in Jurafsky and Martin, in time nearly linear in their size.

Stored structures are immutable and canonical, so equal ones are equal tuples. To be unified they are copied into a
graph, whose nodes are merged by forwarding pointers.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple, TypeAlias, cast

from fstlang.base.host import public
from fstlang.base.limits import too_large
from fstlang.models.grammar import limits

GAP = "/"  # the feature that holds the missing category of S/NP
NAME = ""  # the feature that holds the name of a category which is itself a value
YES, NO = "+", "-"


@public
class FeatureVariable(NamedTuple):
    """A value that is shared within one feature structure, as ?x is."""

    name: str


@public
class FeatureStructure(NamedTuple):
    """Features with their values: each a string, a `FeatureVariable` or another structure."""

    pairs: tuple[tuple[str, Value], ...] = ()  # sorted by feature
    shared_as: str = ""  # a variable that stands for this very structure

    def get(self, feature: str) -> Value | None:
        """Its value, or None."""
        return next((value for name, value in self.pairs if name == feature), None)

    def without(self, features: Collection[str]) -> FeatureStructure:
        """A copy that lacks these."""
        return self._replace(pairs=tuple(pair for pair in self.pairs if pair[0] not in features))

    def adding(self, feature: str, value: Value) -> FeatureStructure:
        """A copy in which the feature has this value."""
        return self._replace(pairs=tuple(sorted({**dict(self.pairs), feature: value}.items())))


Value: TypeAlias = str | FeatureVariable | FeatureStructure
Path = tuple[str, ...]
NO_FEATURES = FeatureStructure()


def paths_in(structure: FeatureStructure, above: Path = ()) -> Iterator[tuple[Path, Value]]:
    for name, value in structure.pairs:
        yield (*above, name), value
        if isinstance(value, FeatureStructure):
            yield from paths_in(value, (*above, name))


def variables_in(structure: FeatureStructure) -> list[str]:
    values = [structure, *(value for _, value in paths_in(structure))]
    names = (v.name if isinstance(v, FeatureVariable) else v.shared_as for v in values if not isinstance(v, str))
    return [name for name in names if name]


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


Scope = dict[str, _FeatureNode]  # by variable


class _Unifier:
    def __init__(self, bindings: FeatureStructure, pattern: FeatureStructure) -> None:
        self.equations: list[tuple[_FeatureNode, _FeatureNode, Path]] = []
        shared: Scope = {}
        self.scope = {name: self.to_graph(value, shared) for name, value in bindings.pairs}
        self.pattern = self.to_graph(pattern, self.scope)

    def to_graph(self, value: Value, scope: Scope) -> _FeatureNode:
        if isinstance(value, str):
            return _FeatureNode(value)
        if isinstance(value, FeatureVariable):
            return scope.setdefault(value.name, _FeatureNode())
        node = _FeatureNode({name: self.to_graph(inner, scope) for name, inner in value.pairs})
        if value.shared_as:
            self.equations.append((scope.setdefault(value.shared_as, _FeatureNode()), node, ()))
        return node

    def solve(self, result: _FeatureNode) -> FeatureStructure | Clash:
        pending = self.equations[::-1]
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
        return cast(FeatureStructure, _to_value(result))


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
        pairs = [(f, freeze(n, depth + 1)) for f, n in inner if n.content is not None or uses[n] > 1]
        return FeatureStructure(tuple(pairs), name)

    return freeze(root.dereference(), 0)


def unify(
    bindings: FeatureStructure, pattern: FeatureStructure, found: FeatureStructure, kept: Collection[str]
) -> FeatureStructure | Clash:
    """The values of a rule's variables, as far as they are `kept`, once its `pattern` has met the features `found`."""
    unifier = _Unifier(bindings, pattern)
    unifier.equations.append((unifier.pattern, unifier.to_graph(found, {}), ()))
    return unifier.solve(_FeatureNode({name: node for name, node in unifier.scope.items() if name in kept}))


def instantiate(bindings: FeatureStructure, pattern: FeatureStructure) -> FeatureStructure | Clash:
    """The pattern with the values of its variables put in."""
    unifier = _Unifier(bindings, pattern)
    return unifier.solve(unifier.pattern)
