"""The Xerox replace and restriction operators, as nodes of the syntax tree.

The semantics are those of Karttunen (1995, 1996) and Kempe and Karttunen (1996). This only rewrites the syntax tree, in
time linear in the rules and their contexts; `fst.rules.replace` compiles the result.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from fstlang.base.diagnostics import FstlangError, Span
from fstlang.fst.rules.replace.rule import Match
from fstlang.fst.table import Side
from fstlang.language import syntax
from fstlang.language.operators import COMPOSE, CONCAT, INVERT, LOWER, UNION
from fstlang.language.syntax import Node, applies
from fstlang.notations.foreign import DIFFERENCE, any_number, empty
from fstlang.notations.xerox import operators
from fstlang.notations.xerox.contents import followed
from fstlang.notations.xerox.dialects import Dialect
from fstlang.notations.xerox.environment import ArrowRule, Environment
from fstlang.notations.xerox.signs import crossed, language, prefixed

# The directed arrows, as if they all pointed right: which match is taken, and whether it is sought from the right.
_DIRECTED: dict[str, tuple[Match, bool]] = {
    "@->": ("longest", False),
    "@>": ("shortest", False),
    "->@": ("longest", True),
    ">@": ("shortest", True),
}
_TURNED = {"<-": "->", "@<-": "@->", "@<": "@>", "<-@": "->@", "<@": ">@"}
# Symbols from a private-use plane, which stand in a rule only while it is compiled.
_SPELT_EDGE, _FORBIDDEN = "\U000f0000edge", "\U000f0000forbidden"


@dataclass(eq=False)
class Dotted(Node):
    """`[. A .]`: where A matches the empty string, it does so once."""

    inner: Node


def group(parts: Sequence[Node | str], environment: Environment) -> list[ArrowRule]:
    """Rules between single commas. Each gets every context, and the first separator holds for all."""
    mappings: list[ArrowRule] = []
    contexts: list[syntax.Context] = []
    separator = ""
    for part in parts:
        if isinstance(part, str):
            separator = separator or part
        elif isinstance(part, ArrowRule):
            mappings.append(_checked(part, mappings[0] if mappings else part, environment))
            if contexts:
                message = "after one comma, this rule and those before it share all their contexts"
                environment.report.warn(message, part.span, "part rules with ,,", "shared contexts")
        elif not isinstance(part, syntax.Context):
            hint = "mark the place of the change with _" if separator else "is an arrow missing?"
            if environment.is_hfst:
                raise FstlangError("this is neither a rule nor a context", part.span, hint)
            environment.report.warn("this is neither a rule nor a context, so foma drops it", part.span, hint)
        elif not separator:
            raise FstlangError("this context belongs to no rule", part.span, "write || before it")
        else:
            part.left_side = "lower" if separator in ("//", "\\/") else "upper"
            part.right_side = "lower" if separator in ("\\\\", "\\/") else "upper"
            contexts.append(part)
    shared = tuple(contexts)
    for mapping in mappings:
        mapping.contexts = shared
    return mappings


def _checked(mapping: ArrowRule, first: ArrowRule, environment: Environment) -> ArrowRule:
    span, left, right, report = mapping.span, mapping.left, mapping.right, environment.report
    if environment.is_hfst and mapping.arrow != first.arrow:
        message = f"after one comma, HFST gives this rule the arrow {first.arrow} of the first"
        report.warn(message, span, "write one arrow in all of them, or compose them", DIFFERENCE)
        mapping.arrow = first.arrow
    if not environment.is_hfst:
        if mapping.arrow == "(->)" and right and _first_symbol(left) == (_first_symbol(right) or ""):
            hint = "it is applied here as the notation defines it; to suit foma too, move that symbol into the context"
            message = "foma 0.10 may lose this optional rule, since both its sides begin with the same symbol"
            report.warn(message, span, hint, DIFFERENCE)
        if mapping.arrow in ("->", "(->)") and isinstance(left, syntax.Symbols) and not left.symbols:
            message = "this rule inserts any number of times at one place"
            report.warn(message, span, "write [..] in place of 0 to insert once", "endless insertion")
    if right or mapping.markup:
        mapping.left, mapping.right = _side(left, environment), right and _side(right, environment)
    return mapping


def _side(node: Node, environment: Environment) -> Node:
    if isinstance(node, Dotted):
        return Dotted(node.span, _side(node.inner, environment))
    if environment.is_hfst and environment.has_edge(node):
        message = "HFST passes over .#. in what a rule changes, so this rule applies anywhere in the word"
        environment.report.warn(message, node.span, "move it into the context, as in: a -> b || .#. _", DIFFERENCE)
        node = operators.RELABEL(node.span, node, syntax.Edge(node.span), empty(node.span))
    return environment.language(node, "each side of a rule")


def _first_symbol(node: Node) -> str | None:
    while applies(node, CONCAT):
        node = node.operands[0]
    return node.symbols[0] if isinstance(node, syntax.Symbols) and node.symbols else None


def parallel(parts: Sequence[list[ArrowRule] | tuple[syntax.Context, ...] | Node], environment: Environment) -> Node:
    """Between `,,` stand groups of rules, more contexts for the group before, or rules in brackets or by name."""
    groups: list[list[ArrowRule]] = []
    places: list[Span] = []
    for part in parts:
        if isinstance(part, list):
            groups.append(part)
            places += [node.span for node in (part[0], part[-1], *part[-1].contexts)]
        elif isinstance(part, Node):
            if (written := environment.rules.get(followed(part))) is None:
                raise FstlangError("only replace rules can apply in parallel", part.span, "join others with | or .o.")
            message = f"{environment.dialect} cannot take this rule beside others; here they all apply in parallel"
            environment.report.warn(message, part.span, "write the rule out, without brackets", DIFFERENCE)
            groups.append([replace(mapping) for mapping in written])
            places.append(part.span)
        elif not (earlier := groups[-1][-1].contexts):
            raise FstlangError("this context belongs to no rule", part[0].span, "write || before it")
        else:
            for context in part:
                context.left_side, context.right_side = earlier[-1].left_side, earlier[-1].right_side
            for mapping in groups[-1]:
                mapping.contexts += part
            places.append(part[-1].span)
    mappings = [mapping for members in groups for mapping in members]
    rule = _replace(places[0].to(max(places, key=lambda place: place.end)), mappings, environment)
    environment.rules[rule] = mappings
    return rule


def _replace(span: Span, mappings: list[ArrowRule], environment: Environment) -> Node:
    """Rules that all point left are the inverse of rules that point right."""
    turned = all(mapping.bare_arrow in _TURNED for mapping in mappings)
    arrows = [_TURNED[mapping.bare_arrow] if turned else mapping.bare_arrow for mapping in mappings]
    directions = {_DIRECTED[arrow][1] for arrow in arrows if arrow in _DIRECTED}
    if len(directions) > 1 or any(arrow in _TURNED and arrow != "<-" for arrow in arrows):
        raise FstlangError(
            "these parallel rules seek their matches in different directions", span, "compose them instead"
        )
    # Rules that differ only in what they change make one rewrite, which is much faster to compile.
    rewrites: dict[object, syntax.Rewrite] = {}
    for mapping, arrow in zip(mappings, arrows, strict=True):
        rewrite = _rewrite(mapping, arrow, turned, environment.dialect)
        first = rewrites.setdefault((mapping.contexts, rewrite.obligatory, rewrite.match, rewrite.empty_match), rewrite)
        first.changes += rewrite.changes if first is not rewrite else ()
    whole = syntax.Replace(span, "", tuple(rewrites.values()), True in directions)
    changes_edge = any(environment.has_edge(change) for r in whole.rewrites for change in r.changes)
    rule = _over_spelt_edges(whole) if changes_edge else whole
    if any(_may_be_nothing(mapping.left if turned else mapping.right) for mapping in mappings):
        rule = operators.RELABEL(span, rule, syntax.Symbols(span, (_FORBIDDEN,)))
    return INVERT(span, rule) if turned else rule


def _rewrite(mapping: ArrowRule, arrow: str, turned: bool, dialect: Dialect) -> syntax.Rewrite:
    span = mapping.span
    old, new = (mapping.right, mapping.left) if turned and mapping.right else (mapping.left, mapping.right)
    matches_empty_once = isinstance(old, Dotted) or dialect is Dialect.HFST
    old, new = old.inner if isinstance(old, Dotted) else old, new.inner if isinstance(new, Dotted) else new
    if new and _may_be_nothing(new):
        new = UNION(span, new, syntax.Symbols(span, (_FORBIDDEN,)))
    if mapping.markup:
        before, after = (crossed(span, empty(span), language(side, LOWER)) for side in mapping.markup)
        change: Node = CONCAT(span, before, language(old), after)
    else:
        change = crossed(span, old, language(new, LOWER)) if new else INVERT(span, old) if turned else old
    sides: dict[str, tuple[Side, ...]] = {"<-": ("lower",), "<->": ("upper", "lower")}
    obligatory = () if mapping.arrow.startswith("(") else sides.get(arrow, ("upper",))
    contexts = mapping.contexts
    if turned and dialect is Dialect.FOMA:  # which inverts the rule, but not the sides that its contexts read
        other: dict[Side, Side] = {"upper": "lower", "lower": "upper"}
        contexts = tuple(replace(c, left_side=other[c.left_side], right_side=other[c.right_side]) for c in contexts)
    match, _ = _DIRECTED.get(arrow, ("any", False))
    return syntax.Rewrite(span, (change,), contexts, obligatory, match, "once" if matches_empty_once else "freely")


def _may_be_nothing(replacement: Node | None) -> bool:
    """`a -> ~[?*]` forbids a. Since its change alone holds no a, such a rule writes a symbol that is then forbidden."""
    node = replacement and followed(replacement)
    return applies(node, operators.ALIGNED_SUBTRACT, operators.ALIGNED_INTERSECT) or (
        applies(node, UNION) and not node.operands
    )


def _over_spelt_edges(rule: syntax.Replace) -> Node:
    """A rule with `.#.` in what it changes works on the word between two symbols, which are then erased."""
    span = rule.span
    symbol = syntax.Symbols(span, (_SPELT_EDGE,))

    def spelt(node: Node) -> Node:
        return operators.EXCLUDING(span, operators.RELABEL(span, node, syntax.Edge(span), symbol), symbol)

    for rewrite in rule.rewrites:
        rewrite.changes = tuple(map(spelt, rewrite.changes))
        rewrite.contexts = tuple(
            replace(c, left=c.left and spelt(c.left), right=c.right and spelt(c.right)) for c in rewrite.contexts
        )
    edge = crossed(span, empty(span), symbol)
    word = CONCAT(span, edge, spelt(any_number(syntax.AnySymbol(span))), edge)
    return operators.RELABEL(span, COMPOSE(span, word, rule), symbol, empty(span))


def restriction(span: Span, centre: Node, contexts: list[syntax.Context], environment: Environment) -> Node:
    def widened(side: Node | None) -> Node | None:
        """In these contexts, unlike those of a replace rule, HFST's `?` also matches the edge."""
        return side and operators.UNKNOWN_AS_EDGE(side.span, side) if environment.is_hfst else side

    places = tuple(replace(c, left=widened(c.left), right=widened(c.right)) for c in contexts)
    return syntax.Restriction(span, language(environment.language(centre, "what is restricted")), places)


def after_beginning(span: Span, beginning: Node, change: Node) -> Node:
    """foma's `_leftrewr(L, a:b)`, which is `a -> b || .#. L _`."""
    context = syntax.Context(span, CONCAT(span, syntax.Edge(span), language(beginning)), None)
    return syntax.Replace(span, "", (syntax.Rewrite(span, (change,), (context,)),))


def counting(span: Span, counted: Node, weight: float) -> Node:
    """HFST's `$::weight A`: the strings that contain A, with the weight for each place where one begins."""
    strings = operators.UNWEIGHTED_IF_ACCEPTOR(span, language(counted))
    charge = syntax.Weighted(span, empty(span), weight)
    rule = syntax.Replace(span, "", (syntax.Rewrite(span, (charge,), (syntax.Context(span, None, strings),)),))
    return COMPOSE(span, prefixed(span, "$", strings, syntax.AnySymbol(span)), rule)
