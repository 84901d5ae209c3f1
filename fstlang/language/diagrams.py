"""A definition as a textbook draws it, with the names of lexicons on the arcs."""

from fstlang.base import limits
from fstlang.fst import atoms
from fstlang.fst.algebra import rational
from fstlang.fst.table import ArcTable, format_weight
from fstlang.fst.transducer import Diagram
from fstlang.language import operators, syntax
from fstlang.language.operators import COMPOSE, COMPOSE_WORDS, CONCAT, UNION
from fstlang.language.syntax import Definition, Node, applies

EMPTY = "ε"
MOST_LETTERS = 4  # a larger class stays one arc


def diagram_of(definition: Definition) -> Diagram | None:
    """None where the compiled machine is the better picture."""
    body = definition.body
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
    return any(used.kind in ("lexicon", "morphotactics") for used in syntax.uses(node))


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
