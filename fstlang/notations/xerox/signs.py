"""What each sign of the Xerox notation means, in terms of operators."""

from fstlang.base.diagnostics import FstlangError, Span
from fstlang.language import syntax
from fstlang.language.operators import COMPOSE, CONCAT, CROSS, IGNORE, INVERT, LOWER, REVERSE, UNION, UPPER
from fstlang.language.syntax import Node, Operator
from fstlang.notations.foreign import any_number
from fstlang.notations.xerox import operators
from fstlang.notations.xerox.operators import COMPLEMENT, PREFER

CROSS_PRODUCT = (".x.", "×")

_SUFFIXES = {
    **dict.fromkeys([".1", ".u", "₁"], UPPER),
    **dict.fromkeys([".2", ".l", "₂"], LOWER),
    **dict.fromkeys([".i", "⁻¹"], INVERT),
    ".r": REVERSE,
    ".f": operators.ELIMINATE_FLAGS,
}
_ASSOCIATIVE = {
    **dict.fromkeys(["|", "∪", "∨"], UNION),
    **dict.fromkeys(["&", "∩", "∧"], operators.ALIGNED_INTERSECT),
    **dict.fromkeys([".o.", "∘"], COMPOSE),
    ".P.": PREFER,
}
_BINARY = {"/": IGNORE, **{operator.name: operator for operator in operators.INFIXES}}


def language(node: Node, side: Operator = UPPER) -> Node:
    """Where a set of strings is wanted, foma takes one side of a transducer."""
    return node if isinstance(node, syntax.Symbols | syntax.AnySymbol | syntax.Edge) else side(node.span, node)


def crossed(span: Span, upper: Node, lower: Node) -> Node:
    return CROSS(span, language(upper), language(lower))


def suffixed(span: Span, operand: Node, sign: str) -> Node:
    if sign in _SUFFIXES:
        return _SUFFIXES[sign](span, operand)
    if sign in "*+":
        return syntax.Repeat(span, operand, int(sign == "+"), None)
    counts = [int(count) for count in sign.strip("^<>{}").split(",")]
    if sign[1] == ">":
        return syntax.Repeat(span, operand, counts[0] + 1, None)
    least, most = (0, counts[0] - 1) if sign[1] == "<" else (counts[0], counts[-1])
    if most < least:
        raise FstlangError(f"{sign} allows no number of repetitions", span, "put the smaller number first")
    return syntax.Repeat(span, operand, least, most)


def prefixed(span: Span, sign: str, operand: Node, anything: Node) -> Node:
    """`anything` is what `?` stands for."""
    whatever = any_number(anything)
    if sign in ("~", "¬", "\\"):
        return operators.ALIGNED_SUBTRACT(span, anything if sign == "\\" else whatever, language(operand))
    containing = CONCAT(span, whatever, operand, whatever)
    if sign == "$":
        return containing
    once = operators.CONTAINING_ONCE(span, operand, whatever)
    return once if sign == "$." else UNION(span, once, operators.ALIGNED_SUBTRACT(span, whatever, containing))


def joined(span: Span, sign: str, first: Node, rest: list[Node], *, flag_is_epsilon: bool = False) -> Node:
    """A run of one infix operator, which groups to the left."""
    compose = operators.COMPOSE_PAST_FLAGS if flag_is_epsilon else COMPOSE
    if sign in _ASSOCIATIVE:
        return (compose if _ASSOCIATIVE[sign] is COMPOSE else _ASSOCIATIVE[sign])(span, first, *rest)
    if sign == "-":
        return operators.ALIGNED_SUBTRACT(span, first, UNION(span, *rest))
    for second in rest:
        if sign in _BINARY:
            first = _BINARY[sign](span, first, second)
        elif sign == ".O.":
            first = PREFER(span, compose(span, first, second), first)
        elif sign == ".-u.":
            first = COMPOSE(span, COMPLEMENT(span, language(second)), first)
        elif sign == ".-l.":
            first = COMPOSE(span, first, COMPLEMENT(span, language(second, LOWER)))
        elif sign == "→":
            first = UNION(span, COMPLEMENT(span, language(first)), second)
        elif sign == "↔":
            neither = COMPLEMENT(span, language(UNION(span, first, second)))
            first = UNION(span, neither, operators.ALIGNED_INTERSECT(span, first, second))
        elif sign in CROSS_PRODUCT:
            first = crossed(span, first, second)
        else:
            whatever = any_number(syntax.AnySymbol(span))
            early, late = (second, first) if sign in "<≺" else (first, second)
            out_of_order = CONCAT(span, whatever, language(early), whatever, language(late), whatever)
            first = COMPLEMENT(span, out_of_order)
    return first
