"""A grammar drawn with its lexicons on the arcs, and the path that a word takes through them.

A compiled diagram has only names on its arcs. Here the source is at hand, which knows what each name stands for.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import pydot

from fstlang.base import limits
from fstlang.base.diagnostics import shortened
from fstlang.base.symbols import GAP
from fstlang.fst import atoms
from fstlang.fst.algebra import rational
from fstlang.fst.algebra.capitals import other_cases, reads_capitals
from fstlang.fst.algebra.cascade import Cascade
from fstlang.fst.algebra.flags import eliminate_flags
from fstlang.fst.algebra.plain_flags import with_live_flags
from fstlang.fst.algebra.relations import compose
from fstlang.fst.explore import reachable
from fstlang.fst.table import Arc, ArcTable
from fstlang.fst.transducer import Diagram, Transducer
from fstlang.language import syntax
from fstlang.language.diagrams import EMPTY, diagram_of, is_outlined, label_text, paradigm_diagram
from fstlang.language.evaluator import Evaluator
from fstlang.language.operators import CONCAT
from fstlang.language.syntax import Definition, Node, applies
from fstlang.workbench.drawing.machines import LEGIBLE_STATES, Labels, all_arcs, is_drawable, machine_picture
from fstlang.workbench.drawing.trace import StateArc, likeliest_first
from fstlang.workbench.morphotactics import marked_network
from fstlang.workbench.paths import Form, paths_of

LISTED_ENTRIES = 4


@dataclass
class LexiconDiagram:
    diagram: Diagram
    parts: dict[StateArc, list[Node]]  # what each arc stands for
    later: list[Node]  # the stages that its output goes through
    evaluator: Evaluator
    lists_entries: bool  # rather than the names of lexicons
    has_plain_flags: bool  # as in other tools' grammars, where flags take effect only in the finished machine

    def picture(self, model: Transducer, word: str = "") -> pydot.Dot | None:
        """None if it is too large; but of a large one, a word's paths, if it has any, are drawn by themselves."""
        table, names, caption = self.diagram
        taken = self.steps_of(model, word) if word else {}
        arcs = all_arcs(table)
        is_cut = bool(word) and (table.states > LEGIBLE_STATES or not is_drawable(table))
        if is_cut and not taken:
            return None
        if is_cut:
            arcs, caption = sorted(taken), f"the paths of {word}, in a diagram of {table.states:,} states"
        if len({(state, arc[2]) for state, arc in arcs}) > limits.MAX_DRAWN_ARCS or not (is_cut or is_drawable(table)):
            return None
        labels = {arc: self._labels(arc, taken.get(arc, []), is_cut) for arc in arcs}
        return machine_picture(table, arcs, taken, names=names, labels=labels, stacked=True, caption=caption, word=word)

    def _labels(self, arc: StateArc, read: list[str], is_cut: bool) -> Labels:
        lines = self.diagram.table.symbol(arc[1][0]).split("\n")
        if not read:
            return Labels([], lines)
        if self.lists_entries:
            others = [] if is_cut else [line for line in lines if line not in read]
            return Labels(read, others if set(read) <= set(lines) or is_cut else ["(and others)"] if lines[1:] else [])
        is_spelled_out = not any(isinstance(n, syntax.Name) for part in self.parts[arc] for n in part.walk())
        return Labels(lines if is_spelled_out else [*lines, *(f"“{text}”" for text in read)], [])

    def steps_of(self, model: Transducer, word: str) -> dict[StateArc, list[str]]:
        """The arcs that a word or an analysis takes, each with the entries that it finds there."""
        first, second = likeliest_first(model)
        is_surface = (first if first.texts(word, 1) else second) is model.parser
        forms = [word, *other_cases(word)] if reads_capitals(model.table) else [word]
        surface = rational.union(*map(model.parser.acceptor, forms)) if is_surface else None
        arcs, taken = list(self.parts), dict[StateArc, list[str]]()
        for analysis in model.parser.texts(word, limits.MAX_DRAWN_ANALYSES) if is_surface else [word]:
            held = eliminate_flags(compose(model.generator.acceptor(analysis), self._marked))
            for path in islice(paths_of(held), limits.MAX_DRAWN_PATHS):
                for at, piece in path.pieces() if self._comes_through(path.lower, surface) else ():
                    entry = _entry_text("".join(piece.upper), "".join(piece.lower))
                    taken[arcs[at]] = [*dict.fromkeys([*taken.get(arcs[at], []), entry])]
        return taken

    @cached_property
    def _marked(self) -> ArcTable:
        """The whole first stage, with a marker wherever it enters an arc of the diagram."""
        links = [
            (state, rational.union_unoptimized(list(dict.fromkeys(map(self.evaluator.table, nodes)))), arc[2])
            for (state, arc), nodes in self.parts.items()
        ]
        table = marked_network(self.diagram.table.finals.tolist(), links)
        return with_live_flags(table) if self.has_plain_flags else table

    def _comes_through(self, symbols: Form, surface: ArcTable | None) -> bool:
        forms = Cascade.of(atoms.string(symbols), *map(self.evaluator.value, self.later)).table
        return not eliminate_flags(forms if surface is None else compose(forms, surface)).is_empty


def lexicon_diagram_of(definition: Definition, evaluator: Evaluator) -> LexiconDiagram | None:
    """Of the first stage of a definition, if that is made of lexicons."""
    if paradigm_diagram(definition):
        return None
    later: list[Node] = []
    node: Node = definition.body
    has_plain_flags = False
    while True:
        match node:
            case syntax.Name(target=Definition() as definition):
                node = definition.body
            case syntax.Operation(operator=syntax.Operator(role="cascade"), operands=(node, *rest)):
                later = [*rest, *later]
            case syntax.Operation(operator=syntax.Operator(flags="makes live"), operands=(node,)):
                has_plain_flags = True
            case syntax.Operation(operator=syntax.Operator(role="casing"), operands=(node,)):
                pass
            case _:
                break
    lists_entries = isinstance(node, syntax.Network) and definition.kind == "lexicon"
    # Named parts in a row that rules then apply to are morphotactics, though a foma script cannot say so.
    is_row = applies(node, CONCAT) and bool(later and syntax.uses(node))
    kind = "morphotactics" if is_row else definition.kind
    if isinstance(node, syntax.Network):
        diagram, parts = _of_network(node)
    elif drawn := diagram_of(Definition(definition.span, definition.name, kind, node)):
        diagram, by_label = drawn, _parts_by_label(node)
        parts = {arc: by_label[drawn.table.symbol(arc[1][0])] for arc in all_arcs(drawn.table)}
    else:
        return None
    stages = ", ".join(shortened(label_text(stage)) for stage in later)
    first = definition.name if definition.body is node or lists_entries else label_text(node)
    caption = shortened(f"{shortened(first)}, then {stages}", 100) if later else ""
    return LexiconDiagram(diagram._replace(caption=caption), parts, later, evaluator, lists_entries, has_plain_flags)


def _parts_by_label(body: Node) -> dict[str, list[Node]]:
    """An arc of a diagram holds anything but the operators that the diagram itself spells out."""

    def inside(node: Node) -> Iterable[Node]:
        match node:
            case syntax.Name(target=Definition(kind="morphotactics", body=inner)):
                return [inner]
        return node.children() if is_outlined(node) else ()

    found: dict[str, list[Node]] = {}
    for node in reachable([body], inside):
        if not is_outlined(node):
            found.setdefault(label_text(node), []).append(node)
    return found


def _of_network(network: syntax.Network) -> tuple[Diagram, dict[StateArc, list[Node]]]:
    number_of = {state: number for number, state in enumerate(network.states)}
    labels = [_link_text(link.label) for link in network.links]
    alphabet, label_of = atoms.numbered(labels)
    parts: dict[StateArc, list[Node]] = {}
    for link, label in zip(network.links, labels, strict=True):
        arc = (label_of[label], label_of[label], number_of[link.destination], 0.0)
        parts.setdefault((number_of[link.source], arc), []).append(link.label)
    rows: list[list[Arc]] = [[] for _ in number_of]
    for state, arc in parts:
        rows[state].append(arc)
    finals = {number_of[state]: weight for state, weight in network.finals.items()}
    return Diagram(ArcTable.from_rows(alphabet, rows, finals), tuple(number_of)), parts


def _link_text(label: Node) -> str:
    if isinstance(label, syntax.Weighted) and not label.weight:
        return label_text(label.operand)
    if not isinstance(label, syntax.Entries):
        return label_text(label)
    count = len(label.uppers)
    shown = count if count <= LISTED_ENTRIES + 1 else LISTED_ENTRIES
    lines = [*map(_entry_text, label.uppers[:shown], label.lowers or label.uppers)]
    return "\n".join([*lines, f"(and {count - shown:,} more)"] if shown < count else lines)


def _entry_text(upper: str, lower: str) -> str:
    upper, lower = (side.replace(GAP, "").replace(" ", "␣") or EMPTY for side in (upper, lower))
    return upper if upper == lower else f"{upper}:{lower}"
