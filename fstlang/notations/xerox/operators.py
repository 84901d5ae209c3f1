"""What each Xerox operator means, in terms of the syntax tree's own."""

from fstlang.base.diagnostics import FstlangError, Span
from fstlang.language import syntax
from fstlang.language.syntax import Node
from fstlang.notations.foreign import any_number, apply

CROSS = (".x.", "×")

_SUFFIXES = {
    **dict.fromkeys([".1", ".u", "₁"], "upper"),
    **dict.fromkeys([".2", ".l", "₂"], "lower"),
    **dict.fromkeys([".i", "⁻¹"], "invert"),
    ".r": "reverse",
    ".f": "eliminate_flags",
}
_FLAT = {
    **dict.fromkeys(["|", "∪", "∨"], "union"),
    **dict.fromkeys(["&", "∩", "∧"], "aligned_intersect"),
    **dict.fromkeys([".o.", "∘"], "compose"),
    ".P.": "prefer",
}
_BINARY = {
    **dict.fromkeys(["<>", "∥"], "shuffle"),
    ".p.": "prefer_by_lower",
    "/": "ignore",
    "./.": "ignore_inside",
    "\\\\\\": "left_quotient",
    "///": "right_quotient",
    "/\\/": "interleaving_quotient",
}


def language(node: Node, side: str = "upper") -> Node:
    """Where a set of strings is wanted, foma takes one side of a transducer."""
    return node if isinstance(node, syntax.Symbols | syntax.AnySymbol | syntax.Edge) else apply(side, node.span, node)


def crossed(span: Span, upper: Node, lower: Node) -> Node:
    return apply("cross", span, language(upper), language(lower))


def suffixed(span: Span, operand: Node, sign: str) -> Node:
    if sign in _SUFFIXES:
        return apply(_SUFFIXES[sign], span, operand)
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
        return apply("aligned_subtract", span, anything if sign == "\\" else whatever, language(operand))
    containing = apply("concat", span, whatever, operand, whatever)
    if sign == "$":
        return containing
    once = apply("containing_once", span, operand, whatever)
    return once if sign == "$." else apply("union", span, once, apply("aligned_subtract", span, whatever, containing))


def joined(span: Span, sign: str, first: Node, rest: list[Node], *, flag_is_epsilon: bool = False) -> Node:
    """A run of one infix operator, which groups to the left."""
    compose = "compose_past_flags" if flag_is_epsilon else "compose"
    if sign in _FLAT:
        return apply(compose if _FLAT[sign] == "compose" else _FLAT[sign], span, first, *rest)
    if sign == "-":
        return apply("aligned_subtract", span, first, apply("union", span, *rest))
    for second in rest:
        if sign in _BINARY:
            first = apply(_BINARY[sign], span, first, second)
        elif sign == ".O.":
            first = apply("prefer", span, apply(compose, span, first, second), first)
        elif sign == ".-u.":
            first = apply("compose", span, apply("complement", span, language(second)), first)
        elif sign == ".-l.":
            first = apply("compose", span, first, apply("complement", span, language(second, "lower")))
        elif sign == "→":
            first = apply("union", span, apply("complement", span, language(first)), second)
        elif sign == "↔":
            neither = apply("complement", span, language(apply("union", span, first, second)))
            first = apply("union", span, neither, apply("aligned_intersect", span, first, second))
        elif sign in CROSS:
            first = crossed(span, first, second)
        else:
            whatever = any_number(syntax.AnySymbol(span))
            early, late = (second, first) if sign in "<≺" else (first, second)
            out_of_order = apply("concat", span, whatever, language(early), whatever, language(late), whatever)
            first = apply("complement", span, out_of_order)
    return first
