"""A definition as a textbook draws it, with the names of lexicons on the arcs."""

from collections.abc import Sequence

from fstlang.base import limits
from fstlang.fst import atoms
from fstlang.fst.algebra import rational
from fstlang.fst.table import ArcTable, format_weight
from fstlang.fst.transducer import Diagram
from fstlang.language import operators, syntax
from fstlang.language.operators import COMPOSE, COMPOSE_WORDS, CONCAT, UNION
from fstlang.language.syntax import Definition, Node, applies

EMPTY = "ε"
START, WORD = "", "the word"  # states, in the picture of a paradigm
MOST_NESTED = 8  # names and operators around the paradigms
MOST_OTHERS = 2  # choices beside them, such as a guesser; a grammar with more is not told by its paradigms
MOST_CELLS = 40  # of all the paradigms in one picture; more are only counted
MOST_LETTERS = 4  # a larger class stays one arc


def diagram_of(definition: Definition) -> Diagram | None:
    """None where the compiled machine is the better picture."""
    body = definition.body
    if diagram := paradigm_diagram(definition):
        return diagram
    if isinstance(body, syntax.Network):
        number_of = {state: number for number, state in enumerate(body.states)}
        moves = [(link, *move) for link in body.links for move in _moves(link.label)]
        alphabet, label_of = atoms.numbered(side for _, upper, lower, _ in moves for side in (upper, lower))
        rows: list[list[tuple[int, int, int, float]]] = [[] for _ in number_of]
        for link, upper, lower, cost in moves:
            rows[number_of[link.source]].append((label_of[upper], label_of[lower], number_of[link.destination], cost))
        finals = {number_of[state]: weight for state, weight in body.finals.items()}
        return Diagram(ArcTable.from_rows(alphabet, rows, finals), tuple(number_of))
    if applies(body, COMPOSE, COMPOSE_WORDS) and body.operands:
        # Of `Words @ Spelling`, a textbook draws the morphotactics, and names the rules.
        first = body.operands[0]
        if (
            isinstance(first, syntax.Name)
            and isinstance(first.target, Definition)
            and first.target.kind in ("morphotactics", "fst")
        ):
            inner = diagram_of(first.target)
            return inner and inner._replace(
                caption=f"{first.name}, then {', '.join(map(label_text, body.operands[1:]))}"
            )
    if definition.kind == "morphotactics" or (is_outlined(body) and _names_a_lexicon(body)):
        return Diagram(_Sketch().of(body))
    return None


def paradigm_diagram(definition: Definition) -> Diagram | None:
    """Of a paradigm, its stems and cells; of a choice of paradigms, the entries and the cells of each."""
    if definition.inflects:
        return _of_arrows(definition.inflects.arrows, "")
    later: list[str] = []
    choices = _choices(_as_written(definition), later) if definition.written_nodes else []
    paradigms = {choice: found for choice in choices if (found := _paradigm_named(choice))}
    if not paradigms or len(choices) - len(paradigms) > MOST_OTHERS:
        return None
    is_listed = sum(len(inflects.cells) for inflects in paradigms.values()) <= MOST_CELLS
    arrows = [(START, label_text(choice), WORD) for choice in choices if choice not in paradigms]
    for choice, inflects in paradigms.items():
        name, cells = label_text(choice), [(stem, label) for stem, label, end in inflects.arrows if end == WORD]
        listed = [label if stem == "stem" else f"{label} ({stem})" for stem, label in cells]
        count = len(inflects.cells) - len(inflects.gaps)
        arrows.append((START, inflects.arrows[0][1], name))
        arrows += [(name, label, WORD) for label in (listed if is_listed else [f"{count} cell{'s' * (count != 1)}"])]
    return _of_arrows(arrows, f"then {', '.join(dict.fromkeys(later))}" if later else "")


def _as_written(definition: Definition) -> Node:
    return definition.written_nodes[0] if definition.written_nodes else definition.body


def _paradigm_named(node: Node) -> syntax.Inflected | None:
    return node.target.inflects if isinstance(node, syntax.Name) and isinstance(node.target, Definition) else None


def _choices(node: Node, later: list[str], depth: int = 0) -> list[Node]:
    """The node itself, unless paradigms are among its alternatives. `later` gains the stages that follow those."""
    own: list[str] = []
    parts: Sequence[Node] = ()
    match node:
        case syntax.Name(target=Definition(inflects=None) as definition):
            parts = [_as_written(definition)]
        case syntax.Operation(operator=syntax.Operator(role="choice" | "preference" | "casing")):
            parts = node.operands
        case syntax.Operation(operator=syntax.Operator(role="cascade")):
            for at, stage in enumerate(node.operands[:2]):  # a filter of analyses may come first
                if any(map(_paradigm_named, inner := _choices(stage, own, depth + 1))):
                    later += [*own, *map(label_text, node.operands[at + 1 :])]
                    return inner
    inner = [choice for part in parts if depth < MOST_NESTED for choice in _choices(part, own, depth + 1)]
    later += own
    return inner if any(map(_paradigm_named, inner)) else [node]


def _of_arrows(arrows: Sequence[tuple[str, str, str]], caption: str) -> Diagram:
    names = dict.fromkeys([START, *(state for source, _, target in arrows for state in (source, target)), WORD])
    number_of = {name: number for number, name in enumerate(names)}
    alphabet, label_of = atoms.numbered(label for _, label, _ in arrows)
    rows: list[list[tuple[int, int, int, float]]] = [[] for _ in names]
    for source, label, target in dict.fromkeys(arrows):
        rows[number_of[source]].append((label_of[label], label_of[label], number_of[target], 0))
    return Diagram(ArcTable.from_rows(alphabet, rows, {number_of[WORD]: 0}), tuple(names), caption)


def _moves(label: Node) -> list[tuple[str, str, float]]:
    """The arcs that a textbook has for one line of an `fst` block: upper text, lower text and weight."""
    match label:
        case syntax.Text():
            text = label.text.replace(" ", "␣")
            return [(text, text, 0)]
        case syntax.LetterClass(negated=False) if len(label.letters) <= MOST_LETTERS and all(
            map(str.isalnum, label.letters)
        ):
            return [(letter, letter, 0) for letter in label.letters]
        case syntax.Operation(operator=operators.CROSS, operands=(syntax.Text() as upper, syntax.Text() as lower)):
            return [(_moves(upper)[0][0], _moves(lower)[0][0], 0)]
        case syntax.Operation(operator=operators.UNION):
            return [move for choice in label.operands for move in _moves(choice)]
        case syntax.Repeat(least=0, most=1):
            return [("", "", 0), *_moves(label.operand)]
        case syntax.Weighted():
            return [(upper, lower, weight + label.weight) for upper, lower, weight in _moves(label.operand)]
    return [(label_text(label), label_text(label), 0)]


def _names_a_lexicon(node: Node) -> bool:
    return any(used.kind in ("lexicon", "morphotactics", "paradigm") for used in syntax.uses(node))


def is_outlined(node: Node) -> bool:
    return isinstance(node, syntax.Repeat) or applies(node, UNION, CONCAT)


class _Sketch:
    def __init__(self) -> None:
        self.budget = limits.MAX_DRAWN_STATES

    def of(self, node: Node) -> ArcTable:
        match node:
            case syntax.Operation(operator=operators.UNION):
                return rational.union(*map(self.of, node.operands))
            case syntax.Operation(operator=operators.CONCAT):
                return rational.concat(*map(self.of, node.operands))
            case syntax.Repeat():
                return rational.repeat(self.of(node.operand), node.least, node.most)
            case syntax.Name(target=Definition(kind="morphotactics") as inner) if self.budget > 0:
                self.budget -= 5
                return self.of(inner.body)
            case syntax.Text(text=""):
                return atoms.EMPTY_STRING
        return atoms.string([label_text(node)])


def label_text(node: Node) -> str:
    match node:
        case syntax.Text():
            return node.text.replace(" ", "␣") or EMPTY
        case syntax.Operation(operator=operators.CROSS, operands=(syntax.Text() as upper, syntax.Text() as lower)):
            return f"{label_text(upper)}:{label_text(lower)}"
        case syntax.Operation(operator=operators.CONCAT | operators.UNION):
            parts = [
                f"({label_text(part)})" if applies(part, UNION, CONCAT) else label_text(part) for part in node.operands
            ]
            return (" " if node.operator is CONCAT else " | ").join(parts)
        case syntax.Weighted():
            return f"{label_text(node.operand)}/{format_weight(node.weight)}"
        case syntax.Name():
            return node.name
    return " ".join(node.span.text.split()) or EMPTY
