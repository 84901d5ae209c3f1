"""Making new syntax trees from old ones. A part that does not change stays the same node, and so is compiled once."""

from collections.abc import Callable, Mapping
from copy import copy
from typing import TypeVar

from fstlang.base.diagnostics import Span
from fstlang.language import syntax
from fstlang.language.operators import CONCAT, UNION
from fstlang.language.syntax import Definition, Name, Node

N = TypeVar("N", bound=Node)


def mapped(node: N, change: Callable[[Node], Node]) -> N:
    """The node with each child changed. Names are not followed."""
    new = {child: result for child in node.children() if (result := change(child)) is not child}
    if not new:
        return node
    made = copy(node)
    for name, value in vars(node).items():
        if isinstance(value, Node) and name != "target":
            setattr(made, name, new.get(value, value))
        elif isinstance(value, tuple):
            setattr(made, name, tuple(new.get(item, item) if isinstance(item, Node) else item for item in value))
    return made


def named(span: Span, name: str, kind: str, body: Node, part: syntax.ParadigmPart | None = None) -> Name:
    """A definition that no source declares. `explain` calls its parts by this name."""
    return Name(span, name, Definition(span, name, kind, body, part=part))


def with_body(name: Name, body: Node) -> Name:
    """The name of a definition like the one named, with another body."""
    old = name.target
    assert isinstance(old, Definition)
    if body is old.body:
        return name
    return Name(name.span, name.name, Definition(old.span, old.name, old.kind, body, part=old.part))


def either(span: Span, choices: list[Node]) -> Node:
    return choices[0] if len(choices) == 1 else UNION(span, *choices)


def in_a_row(span: Span, parts: list[Node]) -> Node:
    return parts[0] if len(parts) == 1 else CONCAT(span, *parts)


def substituted(node: Node, values: Mapping[str, Node]) -> Node:
    """With those expressions in place of the parameters of those names."""
    done: dict[Node, Node] = {}

    def change(part: Node) -> Node:
        if isinstance(part, Name):
            return values.get(part.name, part) if isinstance(part.target, syntax.Parameter) else part
        if part not in done:
            done[part] = mapped(part, change)
        return done[part]

    return change(node)


def called_function(node: Node) -> Definition | None:
    """The grammar's own function that the node calls, if any."""
    target = node.function.target if isinstance(node, syntax.Call) else None
    return target if isinstance(target, Definition) else None


def inlined(call: syntax.Call, function: Definition) -> Node:
    return substituted(function.body, {p.name: a for p, a in zip(function.parameters, call.operands, strict=True)})
