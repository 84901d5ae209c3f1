"""An expression's words, split by the entries that they hold.

Each entry has a set of marks, and a word has those of all its entries. The operators distribute over union, so the
split is made on the syntax tree: a product over the operands of a sequence, and a product of states and sets of marks
for a network. With k sets of marks an expression grows at most k² times.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import Generic, TypeVar

from fstlang.base import limits
from fstlang.fst.explore import reachable
from fstlang.language import syntax
from fstlang.language.operators import COMPLEMENT, COMPOSE_WORDS, LOWER, UNION, UPPER
from fstlang.language.rewriting import called_function, either, inlined, with_body
from fstlang.language.syntax import Definition, Entries, Name, Node, Operation

Mark = TypeVar("Mark", bound=Hashable)
_ALL_OPERANDS: tuple[syntax.Role, ...] = (
    "choice",
    "sequence",
    "pair",
    "weave",
    "cascade",
    "intersection",
    "preference",
)


def carriers(node: Node) -> tuple[Node, ...]:
    """The parts whose entries are in the node's words. Those of a context, or of what is subtracted, are not."""
    match node:
        case Name(target=Definition() as definition):
            return (definition.body,)
        case syntax.Repeat() | syntax.Weighted():
            return (node.operand,)
        case syntax.Network():
            return tuple(link.label for link in node.links)
        case syntax.Call() if function := called_function(node):
            return (function.body, *node.operands)
        case Operation(operator=operator) if operator.role in _ALL_OPERANDS or operator.composes:
            return node.operands
        case Operation(operator=operator):
            is_opaque = (
                operator.role == "opaque" and operator.changes != "all" and not operator.flags.startswith("makes")
            )
            return () if is_opaque else node.operands[:1]
    return ()


def lexicons_in(node: Node) -> list[Entries]:
    return [part for part in reachable([node], carriers) if isinstance(part, Entries)]


class Partition(Generic[Mark]):
    """If `split` `adds` marked entries and leaves the old ones unmarked, a word may hold only one of the new."""

    def __init__(self, split: Callable[[Entries], Mapping[frozenset[Mark], Node]], *, adds: bool = False) -> None:
        self._split, self._adds = split, adds
        self._done: dict[Node, Mapping[frozenset[Mark], Node]] = {}
        self.unmarked: frozenset[Mark] = frozenset()

    def of(self, node: Node) -> Mapping[frozenset[Mark], Node]:
        """Never empty. A node whose words all have the same marks is its own one part."""
        if node not in self._done:
            parts = self._parts(node)
            self._done[node] = {**parts, self.unmarked: node} if self._adds or not parts else parts
        return self._done[node]

    def _parts(self, node: Node) -> Mapping[frozenset[Mark], Node]:
        if isinstance(node, Entries):
            return self._split(node)
        if isinstance(node, syntax.Call) and (function := called_function(node)):
            return self.of(inlined(node, function))
        inner = [self.of(part) for part in carriers(node)]
        if all(parts.keys() == {self.unmarked} for parts in inner):
            return {}
        match node:
            case Name():
                return {marks: with_body(node, body) for marks, body in inner[0].items()}
            case syntax.Weighted():
                return {marks: replace(node, operand=part) for marks, part in inner[0].items()}
            case syntax.Repeat():
                return self._network(_as_network(node))
            case syntax.Network():
                return self._network(node)
        assert isinstance(node, Operation)
        choices: dict[frozenset[Mark], list[Node]] = {}
        for marks, part in self._operation(node, inner):
            choices.setdefault(marks, []).append(part)
            _check_count(len(choices))
        return {marks: either(node.span, found) for marks, found in choices.items()}

    def _operation(
        self, node: Operation, inner: list[Mapping[frozenset[Mark], Node]]
    ) -> Iterator[tuple[frozenset[Mark], Node]]:
        role, span = node.operator.role, node.span
        if role in ("choice", "preference"):
            is_upper = node.operator.side == "upper"
            for at, parts in enumerate(inner):
                rivals = node.operands[:at] if role == "preference" else ()
                earlier = UNION(span, *(self._as_rival(rival, node.operands[at]) for rival in rivals))
                lacking = COMPLEMENT(span, (UPPER if is_upper else LOWER)(span, earlier))
                for marks, part in parts.items():
                    stages = (lacking, part) if is_upper else (part, lacking)
                    yield marks, COMPOSE_WORDS(span, *stages) if at and role == "preference" else part
            return
        for number, chosen in enumerate(product(*(parts.items() for parts in inner))):
            _check_count(number // limits.MAX_ENTRY_CLASSES)
            marks = self.unmarked.union(*(own for own, _ in chosen))
            if not (self._adds and role == "sequence" and sum(len(own) for own, _ in chosen) > len(marks)):
                operands = (*(part for _, part in chosen), *node.operands[len(chosen) :])
                yield marks, node if operands == node.operands else replace(node, operands=operands)

    def _as_rival(self, preferred: Node, other: Node) -> Node:
        """An added entry is in both operands of a preference if the entries that it is like are."""
        if not (self._adds and set(lexicons_in(other)) <= set(lexicons_in(preferred))):
            return preferred
        return UNION(preferred.span, *(part for marks, part in self.of(preferred).items() if marks))

    def _network(self, network: syntax.Network) -> dict[frozenset[Mark], Node]:
        leaving: dict[str, list[syntax.Link]] = {}
        for link in network.links:
            leaving.setdefault(link.source, []).append(link)
        primes = {self.unmarked: ""}
        states, links = [(network.start, self.unmarked)], []
        seen = set(states)
        for state, marks in states:
            for link in leaving.get(state, ()):
                for own, label in self.of(link.label).items():
                    if self._adds and own & marks:
                        continue
                    if (following := (link.destination, marks | own)) not in seen:
                        seen.add(following)
                        states.append(following)
                        _check_count(len(primes.setdefault(marks | own, "'" * len(primes))))
                    ends = state + primes[marks], link.destination + primes[marks | own]
                    links.append((marks | own, syntax.Link(link.span, *ends, label)))
        parts: dict[frozenset[Mark], Node] = {}
        for wanted, suffix in primes.items():
            if finals := {end + suffix: weight for end, weight in network.finals.items() if (end, wanted) in seen}:
                kept = tuple(link for marks, link in links if marks <= wanted)
                parts[wanted] = replace(network, finals=finals, links=kept)
        return parts


def _as_network(node: syntax.Repeat) -> syntax.Network:
    copies = node.least if node.most is None else node.most
    if copies > limits.MAX_REPEAT:
        raise limits.too_large("repetitions", limits.MAX_REPEAT, "use * or + for any number")
    steps = [(at, at + 1) for at in range(copies)] + ([(copies, copies)] if node.most is None else [])
    links = tuple(syntax.Link(node.span, str(source), str(target), node.operand) for source, target in steps)
    return syntax.Network(node.span, "0", dict.fromkeys(map(str, range(node.least, copies + 1)), 0.0), links)


def _check_count(count: int) -> None:
    if count > limits.MAX_ENTRY_CLASSES:
        hint = "apply the rules that test attributes to each member of a compound, before you join the members"
        raise limits.too_large("combinations of attributes", limits.MAX_ENTRY_CLASSES, hint)
