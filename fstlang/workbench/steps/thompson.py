"""Thompson's construction (1968) on a syntax tree, and the machine of an `fst` block as it was written.

Parts in a row share a state, and states are numbered from left to right. Each operator adds at most two states.
"""

from collections.abc import Callable
from typing import NamedTuple

from fstlang.base import limits
from fstlang.base.diagnostics import shortened
from fstlang.fst import atoms
from fstlang.fst.algebra.rational import weighted
from fstlang.fst.alphabet import harmonize
from fstlang.fst.table import NOT_FINAL, Arc, ArcTable
from fstlang.language import syntax
from fstlang.language.diagrams import label_text
from fstlang.language.evaluator import Evaluator, Scope
from fstlang.language.operators import CONCAT, CROSS, UNION
from fstlang.language.patterns import pattern_tree
from fstlang.language.syntax import Definition, Node, Parameter, applies
from fstlang.workbench.steps import expressions
from fstlang.workbench.steps.automaton import EMPTY, SMALLER, Arrow, Automaton, check_size, unused_name
from fstlang.workbench.steps.construction import Step, whole
from fstlang.workbench.steps.drawing import Drawing
from fstlang.workbench.steps.expressions import Expression

REPEATS = {
    (0, None): ("*", "Any number of times"),
    (1, None): ("+", "Once or more"),
    (0, 1): ("?", "Once or not at all"),
}


class Written(NamedTuple):
    """An expression, with all that it takes to compile its parts."""

    node: Node
    scope: Scope
    evaluator: Evaluator

    def part(self, node: Node) -> "Written":
        return self._replace(node=node)

    @property
    def table(self) -> ArcTable:
        return self.evaluator.table(self.node, self.scope)

    def unfolded(self) -> "Written":
        """What its names, calls and patterns stand for."""
        node, scope, evaluator = self
        while True:
            match node:
                case syntax.Name(target=Definition() as definition) if not isinstance(
                    definition.body, syntax.ModelBody | syntax.Finished
                ):
                    node, scope = definition.body, evaluator.top
                case syntax.Name(target=Parameter() as parameter):
                    node, scope = scope.arguments[parameter]
                case syntax.Call(function=syntax.Name(target=Definition() as function)):
                    arguments = [(operand, scope) for operand in node.operands]
                    node, scope = function.body, Scope(dict(zip(function.parameters, arguments, strict=True)))
                case syntax.Pattern() if tree := pattern_tree(node, evaluator.table):
                    return Written(tree, scope, evaluator)
                case syntax.Operation(operands=(only,)) if applies(node, UNION, CONCAT):
                    node = only
                case _:
                    return Written(node, scope, evaluator)


class _Piece(NamedTuple):
    """A machine between two states of a larger one."""

    table: ArcTable
    start: int
    end: int
    inner: dict[int, int]  # where its states went; the others are the end


class _Assembly:
    """Pieces get their arcs last, since `other` on an arc depends on the symbols of them all."""

    def __init__(self, names: list[str]) -> None:
        self.names = names
        self.pieces: list[_Piece] = []
        check_size(len(names))

    def state(self, name: str = "") -> int:
        check_size(len(self.names) + 1)
        self.names.append(unused_name(name or str(len(self.names)), self.names))
        return len(self.names) - 1

    def insert(self, table: ArcTable, start: int, end: int | None, new: Callable[[], int]) -> int:
        """With no more states and ε arcs than it takes to keep paths from leaking out of it."""
        check_size(table.states, len(table.arcs))
        inner = {0: new() if 0 in table.targets else start}
        inner |= {state: new() for state in range(1, table.states) if table.leaving(state)}
        self.pieces.append(_Piece(table, start, new() if end is None else end, inner))
        return self.pieces[-1].end

    def link(self, start: int, end: int, weight: float = 0) -> None:
        self.insert(weighted(atoms.EMPTY_STRING, weight), start, end, self.state)

    def finished(self, finals: dict[int, float], origin: str) -> tuple[Automaton, list[set[Arrow]]]:
        """Also the arrows of each piece."""
        tables = harmonize([piece.table for piece in self.pieces])
        check_size(0, sum(len(table.arcs) for table in tables))
        rows: list[dict[Arc, None]] = [{} for _ in self.names]
        arrows = []
        for table, (_, start, end, inner) in zip(tables, self.pieces, strict=True):
            weights = table.finals.tolist()
            arcs: list[tuple[int, Arc]] = [(start, (0, 0, inner[0], 0))] if inner[0] != start else []
            for own, state in inner.items():
                for upper, lower, to, weight in table.leaving(own):
                    if to in inner:
                        arcs.append((state, (upper, lower, inner[to], weight)))
                    elif weights[to] != NOT_FINAL:
                        arcs.append((state, (upper, lower, end, weight + weights[to])))
                if weights[own] != NOT_FINAL:
                    arcs.append((state, (0, 0, end, weights[own])))
            for state, arc in arcs:
                rows[state][arc] = None
            arrows.append({(state, arc[2]) for state, arc in arcs})
        table = ArcTable.from_rows(tables[0].alphabet if tables else (), list(map(list, rows)), finals)
        return Automaton(table, self.names, origin), arrows


def network_machine(written: Written, network: syntax.Network) -> Automaton:
    """An arc that carries more than one symbol gets further states, named after its source: q0.1, q0.2 and so on."""
    assembly = _Assembly(network.states)
    number_of = {name: number for number, name in enumerate(assembly.names)}
    added = dict.fromkeys(number_of, 0)
    for link in network.links:

        def new(source: str = link.source) -> int:
            added[source] += 1
            return assembly.state(f"{source}.{added[source]}")

        assembly.insert(written.part(link.label).table, number_of[link.source], number_of[link.destination], new)
    finals = {number_of[name]: weight for name, weight in network.finals.items()}
    return assembly.finished(finals, "as it was written")[0]


class _Fragment(NamedTuple):
    expression: Expression
    end: int


class _Thompson(_Assembly):
    """No arc of a fragment enters its start or leaves its end, so two in a row can share a state."""

    def __init__(self) -> None:
        super().__init__(["0"])
        self.log: list[tuple[Expression, str, int]] = []  # each step, with the number of pieces after it
        self.depth = 0

    def done(self, expression: Expression, rule: str, start: int, end: int) -> _Fragment:
        self.log.append((expression, f"{rule}, from {start} to {end}", len(self.pieces)))
        return _Fragment(expression, end)

    def build(self, given: Written, start: int) -> _Fragment:
        self.depth += 1
        if self.depth > limits.MAX_NESTING:
            raise limits.too_large("levels of nesting", limits.MAX_NESTING, SMALLER)
        fragment = self._build(given, start)
        self.depth -= 1
        return fragment

    def _build(self, given: Written, start: int) -> _Fragment:
        node = (written := given.unfolded()).node
        if applies(node, CONCAT):
            return self._sequence([written.part(operand) for operand in node.operands], start)
        if applies(node, UNION) and node.operands:
            parts = [self._apart(written.part(operand)) for operand in node.operands]
            end = self.state()
            for first, part in parts:
                self.link(start, first)
                self.link(part.end, end)
            return self.done(expressions.choice(part.expression for _, part in parts), "A choice", start, end)
        if isinstance(node, syntax.Repeat):
            return self._repeat(written, node, start)
        if isinstance(node, syntax.Weighted):
            part = self.build(written.part(node.operand), start)
            self.link(part.end, end := self.state(), node.weight)
            return self.done(expressions.weighted(part.expression, node.weight), "A weight", start, end)
        if (spelt := written.evaluator.spelling(node)) and len(spelt[0]) > 1:
            check_size(len(spelt[0]))
            sides = ([syntax.Symbols(node.span, (symbol,)) for symbol in side] for side in spelt)
            pairs = [
                up if up.symbols == down.symbols else CROSS(node.span, up, down)
                for up, down in zip(*sides, strict=True)
            ]
            return self._sequence([written.part(pair) for pair in pairs], start)
        return self._leaf(given, written, start)

    def _leaf(self, given: Written, written: Written, start: int) -> _Fragment:
        network = written.node if isinstance(written.node, syntax.Network) else None
        table = network_machine(written, network).table if network else given.table
        end = self.insert(table, start, None, self.state)
        if written.evaluator.spelling(written.node):
            label = table.leaving(0)[0][:2] if len(table.arcs) else EMPTY
            rule = "The empty string" if label == EMPTY else "A symbol"
            return self.done(expressions.symbol(table, label), rule, start, end)
        name = shortened(given.node.pattern if isinstance(given.node, syntax.Pattern) else label_text(given.node))
        if _is_plain_leaf(written):
            return self.done(Expression(name if name[0] in "[." else f" {name} ", name), "A class", start, end)
        rule = "A whole machine, as it was " + ("written" if network else "compiled")
        is_name = isinstance(given.node, syntax.Name | syntax.Call)
        return self.done(Expression(f" {name} " if is_name else f"({name})", name), rule, start, end)

    def _apart(self, written: Written) -> tuple[int, _Fragment]:
        first = self.state()
        return first, self.build(written, first)

    def _sequence(self, parts: list[Written], start: int) -> _Fragment:
        if not parts:
            self.link(start, end := self.state())
            return self.done(expressions.EMPTY_STRING, "The empty string", start, end)
        built = [self.build(parts[0], start)]
        for part in parts[1:]:
            built.append(self.build(part, built[-1].end))
        if len(built) == 1:
            return built[0]
        expression = expressions.sequence(part.expression for part in built)
        return self.done(expression, "One after the other", start, built[-1].end)

    def _repeat(self, written: Written, node: syntax.Repeat, start: int) -> _Fragment:
        if (node.least, node.most) not in REPEATS:
            check_size(max(node.least, node.most or 0))
            rest = syntax.Repeat(node.span, node.operand, 0, None if node.most is None else 1)
            copies = [node.operand] * node.least + [rest] * (1 if node.most is None else node.most - node.least)
            return self._sequence([written.part(copy) for copy in copies], start)
        sign, rule = REPEATS[node.least, node.most]
        first, part = self._apart(written.part(node.operand))
        end = self.state()
        self.link(start, first)
        self.link(part.end, end)
        if node.most is None:
            self.link(part.end, first)
        if not node.least:
            self.link(start, end)
        return self.done(expressions.repeated(part.expression, sign), rule, start, end)


def _is_plain_leaf(written: Written) -> bool:
    """Whether it is one symbol, one pair or a class of them."""
    if written.evaluator.spelling(written.node):
        return True
    kinds = syntax.LetterClass, syntax.AnySymbol, syntax.Pattern
    return isinstance(written.node, kinds) and written.table.states == 2 and not written.table.leaving(1)


def thompson(given: Written) -> tuple[list[Step], Automaton]:
    """An `fst` block, and whatever is no regular expression, is a machine already and has no steps."""
    node = (written := given.unfolded()).node
    if isinstance(node, syntax.Network):
        return [], network_machine(written, node)
    is_regular = isinstance(node, syntax.Repeat | syntax.Weighted) or applies(node, UNION, CONCAT)
    if not (is_regular or _is_plain_leaf(written)):
        return [], Automaton.compiled(given.table)
    builder = _Thompson()
    machine, arrows = builder.finished({builder.build(given, 0).end: 0}, "")
    steps, before = [], 0
    for expression, rule, after in builder.log:
        new = sorted(set().union(*arrows[before:after]))
        text = (
            f"{rule}: {', '.join(map(machine.arrow_text, new))}" if new else f"{rule}: each ends where the next starts"
        )
        drawing = Drawing(machine, new, set().union(*arrows[after:]))
        steps.append(Step(expressions.text_of(expression), text, drawing=drawing))
        before = after
    steps.append(whole("The NFA", machine))
    return steps, machine._replace(origin=f"that Thompson's construction makes of {steps[-2].title}")
