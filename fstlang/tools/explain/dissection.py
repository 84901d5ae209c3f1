"""Finding a compiled grammar's anatomy in its syntax tree."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from fstlang.automata import atoms, rational
from fstlang.automata.calculus import with_live_flags
from fstlang.automata.cascade import Cascade
from fstlang.automata.relations import invert
from fstlang.automata.table import ArcTable
from fstlang.automata.transducer import Transducer
from fstlang.diagnostics import Span, shortened
from fstlang.files import shipped_grammars
from fstlang.language import syntax
from fstlang.language.evaluator import Scope
from fstlang.language.pair_evaluator import centre_pairs
from fstlang.language.syntax import Definition, Node
from fstlang.loading.build import Build
from fstlang.morphology.twolevel import TwoLevelRules, pair_symbol
from fstlang.symbols import FLAG, GAP
from fstlang.tools.explain.anatomy import Anatomy, PairRuleInfo, Part, PartKind

_CHOICES = ("union", "prefer", "prefer_by_lower")
_CASCADES = ("compose", "compose_past_flags")
_TRANSPARENT = ("capitals", "live_flags", "plain_flags")
_WRAPPERS = (
    *("subtract", "intersect", "aligned_subtract", "aligned_intersect", "eliminate_flags", "two_sided_flags"),
    *("infix", "reduplicate", "relabel", "substitute", "letter_machine", "equal_parts", "close", "ignore"),
    *("acceptor", "excluding", "substitute_unharmonized"),
)
MOST_DEPTH = 60
MOST_COPIES = 20


def dissect(build: Build, definition: Definition | None = None) -> Anatomy:
    return Dissection(build).anatomy(definition or build.chosen)


class Dissection:
    def __init__(self, build: Build) -> None:
        self.build = build
        self.evaluator = build.compiler.evaluator
        self.parts: dict[tuple[Node, Scope], Part] = {}
        self.nodes: dict[Part, Node] = {}
        self.scopes: dict[Part, Scope] = {}  # of rules
        self.spelt: dict[Part, Sequence[Node]] = {}  # the expressions that were taken together as entries
        self.depth = 0
        self.shipped = shipped_grammars().parent

    def anatomy(self, definition: Definition) -> Anatomy:
        whole = self.build.compiler.model(definition)
        assert isinstance(whole, Transducer)
        root = self._part(definition.body, self.evaluator.top, definition.name)
        return Anatomy(definition.name, replace(whole, relation=whole.table, diagram=None), root)

    def part_of(self, node: Node) -> Part | None:
        """For a node outside any function, if the dissection came to it."""
        return self.parts.get(self._followed(node, self.evaluator.top, "")[:2])

    def _file(self, span: Span) -> str:
        """A shipped file is cited from the folder that holds the shipped ones."""
        path = Path(span.source.name)
        return (
            path.resolve().relative_to(self.shipped.resolve()).as_posix()
            if path.is_relative_to(shipped_grammars())
            else span.source.name
        )

    def _new(
        self,
        kind: PartKind,
        name: str,
        node: Node,
        machine: ArcTable | TwoLevelRules,
        children: Sequence[Part] = (),
        **details: Any,
    ) -> Part:
        machine = with_live_flags(machine) if isinstance(machine, ArcTable) else machine
        part = Part(kind, name, self._file(node.span), node.span.line, machine, list(children), details)
        self.nodes[part] = node
        return part

    def _part(self, node: Node, scope: Scope, name: str) -> Part:
        """`name` is that of the nearest definition or lexicon around the node."""
        node, scope, name = self._followed(node, scope, name)
        if (node, scope) not in self.parts:
            self.depth += 1
            self.parts[node, scope] = self._dissected(node, scope, name)
            self.depth -= 1
        return self.parts[node, scope]

    def _followed(self, node: Node, scope: Scope, name: str) -> tuple[Node, Scope, str]:
        """Past names, calls and whatever changes nothing."""
        while True:
            operator, operands = _operation(node)
            match node:
                case syntax.Name(target=Definition(body=syntax.ModelNode() | syntax.Finished())):
                    return node, scope, node.name
                case syntax.Name(target=Definition() as definition):
                    # A script's unnamed steps are named after their commands.
                    node, scope, name = (
                        definition.body,
                        self.evaluator.top,
                        name if " " in definition.name else definition.name,
                    )
                case syntax.Name(target=syntax.Parameter() as parameter):
                    node, scope = scope.arguments[parameter]
                case syntax.Call(function=syntax.Name(target=Definition() as function)):
                    bound = {
                        p: (argument, scope) for p, argument in zip(function.parameters, node.arguments, strict=True)
                    }
                    node, scope = function.body, Scope(bound)
                case _ if len(operands) == 1 and operator in (*_TRANSPARENT, *_CHOICES, *_CASCADES, "concat"):
                    node = operands[0]
                case _:
                    return node, scope, name

    def _dissected(self, node: Node, scope: Scope, name: str) -> Part:
        operator, operands = _operation(node)
        if isinstance(node, syntax.TwoLevel | syntax.Twolc):
            return self._two_level(node, scope, name)
        if operator in _CASCADES and self.depth < MOST_DEPTH:
            stages = [stage for operand in operands for stage in self._stages(operand, scope, name)]
            return self._new("cascade", name, node, self.evaluator.table(node, scope), stages)
        table = self.evaluator.table(node, scope)
        if isinstance(node, syntax.Entries):
            uppers, lowers = (_texts(side) for side in (node.uppers, node.lowers or node.uppers))
            return self._new(
                "entries", name, node, table, uppers=uppers, lowers=lowers, lines=np.array(node.lines, np.int32) + 1
            )
        if isinstance(node, syntax.Replace) or (operator == "invert" and isinstance(operands[0], syntax.Replace)):
            return self._rule(node, scope, name, table)
        if self.evaluator.spelling(node):
            return self._strings([node], node, name)
        if self.depth >= MOST_DEPTH or (
            table.is_open and not any(isinstance(p, syntax.Name | syntax.Replace) for p in node.walk())
        ):
            return self._new("other", name, node, table)
        if network := self._network(node, scope, name):
            finals, links = network
            ends = [[source, target] for source, _, target in links]
            return self._new("network", name, node, table, [child for _, child, _ in links], ends=ends, finals=finals)
        if operator == "interdigitate":
            return self._new("weave", name, node, table, [self._part(operand, scope, name) for operand in operands[:2]])
        if operator in _WRAPPERS or isinstance(node, syntax.Weighted):
            inner = self._part(node.operand if isinstance(node, syntax.Weighted) else operands[0], scope, name)
            text = shortened(" ".join(node.span.text.split()), 50)
            return self._new("wrapper", name, node, table, [inner], text=text)
        return self._new("other", name, node, table)

    def _stages(self, node: Node, scope: Scope, name: str) -> list[Part]:
        """A block of rules inside a cascade counts as its rules, and is never composed by itself."""
        node, scope, name = self._followed(node, scope, name)
        operator, operands = _operation(node)
        value = self.evaluator.value(node, scope)
        if operator == "compose" and isinstance(value, Cascade) and value.is_all_rules:
            return [stage for operand in operands for stage in self._stages(operand, scope, name)]
        return [self._part(node, scope, name)]

    def _network(
        self, node: Node, scope: Scope, name: str
    ) -> tuple[list[float | None], list[tuple[int, Part, int]]] | None:
        operator, operands = _operation(node)
        if operator in _CHOICES:
            spelt = [o for o in operands if self.evaluator.spelling(o) and o.span.source is node.span.source]
            listed = [self._strings(spelt, node, name)] if spelt else []
            is_listed = set(spelt)
            return [None, 0], [
                (0, p, 1) for p in (*listed, *(self._part(o, scope, name) for o in operands if o not in is_listed))
            ]
        if operator == "concat":
            return [*[None] * len(operands), 0], [
                (at, self._part(o, scope, name), at + 1) for at, o in enumerate(operands)
            ]
        if (
            isinstance(node, syntax.Repeat)
            and (copies := node.least if node.most is None else node.most) <= MOST_COPIES
        ):
            inner = self._part(node.operand, scope, name)
            links = [(at, inner, at + 1) for at in range(copies)] + [(copies, inner, copies)] * (node.most is None)
            return [0 if at >= node.least else None for at in range(copies + 1)], links
        if isinstance(node, syntax.Network):
            number_of = {state: number for number, state in enumerate(node.states)}
            is_lexc = not node.span.source.name.lower().endswith((".fstl", "<string>"))
            return [node.finals.get(state) for state in number_of], [
                (
                    number_of[link.source],
                    self._part(link.label, scope, link.source if is_lexc else name),
                    number_of[link.destination],
                )
                for link in node.links
            ]
        return None

    def _strings(self, nodes: Sequence[Node], whole: Node, name: str) -> Part:
        """Pairs of strings that an expression spells out are entries like those of a lexicon."""
        pairs = [pair for node in nodes if (pair := self.evaluator.spelling(node))]
        sides = [upper for upper, _ in pairs] + [lower for _, lower in pairs]
        table = atoms.split_word_list(atoms.symbol_strings(sides), len(pairs))
        uppers, lowers = (_texts(["".join(pair[side]).replace("\n", " ") for pair in pairs]) for side in (0, 1))
        lines = np.array([node.span.line for node in nodes], np.int32)
        part = self._new("entries", name, whole, table, uppers=uppers, lowers=lowers, lines=lines)
        self.spelt[part] = nodes
        return part

    def _rule(self, node: Node, scope: Scope, name: str, table: ArcTable) -> Part:
        rule = node if isinstance(node, syntax.Replace) else _operation(node)[1][0]
        assert isinstance(rule, syntax.Replace)
        change = rational.union(*(self.evaluator.table(c, scope) for rewrite in rule.rewrites for c in rewrite.changes))
        anywhere = rational.star(rational.union(atoms.ANY_SYMBOL, rational.unweighted(change)))
        part = self._new("rule", rule.name or name, node, table)
        self.scopes[part] = scope
        part.relaxed = self._new("other", part.name, node, anywhere if rule is node else invert(anywhere))
        return part

    def _two_level(self, node: syntax.TwoLevel | syntax.Twolc, scope: Scope, name: str) -> Part:
        value = self.evaluator.value(node, scope)
        machine = value.stages[0] if isinstance(value, Cascade) else None
        assert isinstance(machine, TwoLevelRules)
        rules = []
        for number, rule in enumerate(node.rules):
            own = [at for at, constraint in enumerate(machine.constraints) if number in constraint.rules]
            centre = [pair_symbol(*pair) for pair in centre_pairs(rule, node, self.evaluator)]
            licensing = [at for at in own if machine.constraints[at].licenses]
            rules.append(
                list(PairRuleInfo(rule.name, f"{self._file(rule.span)}:{rule.span.line}", centre, own, licensing))
            )
        return self._new("twolevel", name, node, machine, rules=rules)


def _operation(node: Node) -> tuple[str, tuple[Node, ...]]:
    if isinstance(node, syntax.Call) and node.function.target is None:
        return node.function.name, node.arguments
    return (node.operator, node.operands) if isinstance(node, syntax.Operation) else ("", ())


def _texts(column: Sequence[str]) -> str:
    """Entries as lookup would write them, one a line."""
    text = "\n".join(column).replace(GAP, "").replace("\r", "")
    return FLAG.sub("", text) if "@" in text else text
