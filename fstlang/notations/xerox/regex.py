"""Reading one Xerox regular expression into the syntax tree."""

from __future__ import annotations

import re
from collections import ChainMap
from itertools import groupby
from pathlib import Path
from typing import Any

from lark import Token, UnexpectedInput

from fstlang.base.diagnostics import FstlangError, Span
from fstlang.base.symbols import ANY_UNKNOWN, SAME_UNKNOWN
from fstlang.language import syntax
from fstlang.language.lark_support import Stepper, building, found_at, parser_for, place_of_error, span_of
from fstlang.language.literals import weight_of
from fstlang.language.operators import CALL, COMPOSE, CONCAT, CROSS, LOWER, UNION
from fstlang.language.syntax import Definition, Node, Parameter, applies
from fstlang.notations.foreign import DIFFERENCE, empty, name_of, unescaped
from fstlang.notations.xerox import operators, rules, signs, tokens
from fstlang.notations.xerox.contents import followed
from fstlang.notations.xerox.dialects import Dialect
from fstlang.notations.xerox.environment import ArrowRule, Environment, Function
from fstlang.notations.xerox.rules import Dotted

_MOST_CALL_DEPTH = 50
_LONE_ANY = re.compile(r"\?(?![*+])")
_BRACED_TO_BRACKETED = re.compile(r"\{[^}]+\}\s*:\s*\[")
_HALF_AN_OPERATOR = re.compile(r"\. ?([oOxPp0])(?!\w)|(?<!\w)([oOxPp0]) ?\.")
_LEFT_REWRITE = "_leftrewr"  # a built-in function that makes a rule

_Functions = dict[Function, Definition | None]  # those that one expression calls; None while it is being read


def read_regex(span: Span, environment: Environment) -> Node:
    """Errors are reported, and give a Broken node."""
    return _Builder(span, environment, (), {}).read()


def read_function(function: Function, environment: Environment, so_far: _Functions | None = None) -> Definition:
    """The function with the meanings that the names in its body have now."""
    so_far = {} if so_far is None else so_far
    if function not in so_far:
        if sum(read is None for read in so_far.values()) > _MOST_CALL_DEPTH:
            raise FstlangError(f"functions nest deeper than the limit of {_MOST_CALL_DEPTH}", function.name)
        so_far[function] = None
        body = _Builder(function.body, environment, function.parameters, so_far).read()
        so_far[function] = Definition(function.name, function.name.text, "define", body, function.parameters)
    if (definition := so_far[function]) is None:
        raise FstlangError(f"{function.name.text} is defined in terms of itself", function.name, "repeat with * or +")
    return definition


class _Builder:
    def __init__(
        self, whole: Span, environment: Environment, parameters: tuple[Parameter, ...], functions: _Functions
    ) -> None:
        self.whole = whole
        self.environment = environment
        self.parameters = {parameter.name: parameter for parameter in parameters}
        self.functions = functions

    def read(self) -> Node:
        span = self.whole
        with self.environment.report.collecting("malformed expression"):
            try:
                with building(self):
                    return self.environment.finished(self._parse())
            except UnexpectedInput as error:
                place = place_of_error(error, span.source)
                if getattr(error, "token", "") == "":
                    place = span.source.span(span.end, span.end + 1)
                hint = "check the brackets and the ; before this place; % makes the next character plain"
                raise FstlangError(f"did not expect {found_at(place)} in this expression", place, hint) from None
        return syntax.Broken(span)

    def _parse(self) -> Node:
        environment = self.environment
        stepper = Stepper(parser_for(Path(__file__).with_name("regex.lark"), _Builder, lexer="basic"))
        names = ChainMap[str, Any](self.parameters, environment.definitions)
        for token in tokens.tokens_of(self.whole, environment.dialect, names, environment.functions):
            if token.type == "LOGIC":
                raise FstlangError("foma's quantifiers are not supported", self._span(token), "say it with ~, $ and =>")
            if token.type == "STRAY":
                self._stray(self._span(token))
            else:
                stepper.feed(token)
        node = stepper.finish()
        assert isinstance(node, Node)
        return node

    def _stray(self, place: Span) -> None:
        hint = f"write %{place.text} for the character itself"
        around = place.source.text[max(place.start - 3, 0) : place.end + 3]
        if place.text == "." and (half := _HALF_AN_OPERATOR.search(around)):
            hint = f"did you mean .{(half[1] or half[2]).replace('0', 'o')}.?"
        if self.environment.is_hfst:
            raise FstlangError(f"did not expect `{place.text}` in this expression", place, hint)
        self.environment.report.warn(f"foma passes over this {place.text}", place, hint, "stray character")

    def _span(self, first: Token | Node, last: Token | Node | None = None) -> Span:
        return span_of(self.whole.source, first, last)

    def _symbols(self, span: Span, *symbols: str) -> Node:
        for symbol in symbols:
            self.environment.note_symbol(symbol, span)
        return syntax.Symbols(span, symbols)

    def _one_symbol(self, span: Span, symbol: str) -> Node:
        """Some symbols are the tools' own names for the empty string, for any symbol and for the edge."""
        dialect = self.environment.dialect
        if symbol in ("", "@_EPSILON_SYMBOL_@") or (symbol == "@0@" and dialect is Dialect.HFST):
            return empty(span)
        if symbol in (SAME_UNKNOWN, ANY_UNKNOWN):
            return syntax.AnySymbol(span)
        if (symbol == ".#." and dialect is not Dialect.XFST) or (symbol == "@#@" and dialect is Dialect.FOMA):
            return self._edge(span)
        return self._symbols(span, symbol)

    def symbol(self, token: Token) -> Node:
        span, word, environment = self._span(token), str(token), self.environment
        target = self.parameters.get(word) or environment.definitions.get(unescaped(word))
        if target and not (word in ("0", "?") and environment.is_hfst):
            if _LONE_ANY.match(span.source.text, span.end):
                message = f"this ? is any symbol, and does not make {word} optional"
                environment.report.warn(message, span, f"write ({word}), or put a space before the ?", DIFFERENCE)
            return syntax.Name(span, target.name, target)
        if not target and word in environment.definitions:
            hint = f"leave the % out of the definition: define {unescaped(word)}"
            environment.report.warn(f"{word} is a symbol here, not a name", span, hint, "undefined name")
        if word == "0" or (word == "ε" and not environment.is_hfst):
            return empty(span)
        if word == "?" or (word == "Σ" and not environment.is_hfst):
            return syntax.AnySymbol(span)
        if len(word) == 1:
            return self._symbols(span, word)
        if "%" not in word:
            environment.bare_words.setdefault(word, span)
        return self._one_symbol(span, unescaped(word))

    def quoted(self, token: Token) -> Node:
        span, environment = self._span(token), self.environment
        symbol = tokens.unquoted(span, environment.dialect)
        if environment.is_hfst and (target := environment.definitions.get(symbol)):
            message = f"HFST reads this as the definition {symbol}, though it is quoted"
            environment.report.warn(message, span, "rename the definition if the symbol is meant", DIFFERENCE)
            return syntax.Name(span, target.name, target)
        if environment.dialect is Dialect.FOMA and symbol in ("\\n", "\\r", "\\t", "\\\\"):
            code = ord(tokens.unquoted(span, Dialect.XFST))
            message = f"foma has no escape {symbol}, so this is one symbol of two characters"
            environment.report.warn(message, span, f'write "\\u{code:04X}"', DIFFERENCE)
        return self._one_symbol(span, symbol)

    def braced(self, token: Token) -> Node:
        return self._symbols(self._span(token), *token[1:-1])

    def edge(self, token: Token) -> Node:
        return self._edge(self._span(token))

    def _edge(self, span: Span) -> Node:
        self.environment.free_edges.append(span)
        return syntax.Edge(span)

    def empty_set(self, token: Token) -> Node:
        return UNION(self._span(token))

    def file(self, token: Token) -> Node:
        kind, name, _ = self._span(token).text[1:].split('"')
        if self.environment.read_file is None:
            raise FstlangError("no file can be read here", self._span(token))
        return self.environment.read_file(kind or "bin", name, self._span(token))

    def brackets(self, opening: Token, inner: Node | None, closing: Token) -> Node:
        if isinstance(inner, syntax.Operation | syntax.Replace) and not isinstance(inner, syntax.Call):
            inner.span = self._span(opening, closing)
        return inner or empty(self._span(opening, closing))

    def option(self, opening: Token, inner: Node | None, closing: Token) -> Node:
        span = self._span(opening, closing)
        return syntax.Repeat(span, inner or empty(span), 0, 1)

    def call(self, name: Token, *rest: Token | Node) -> Node:
        span, arguments = self._span(name, rest[-1]), tuple(part for part in rest if isinstance(part, Node))
        if function := self.environment.functions.get((str(name), len(arguments))):
            definition = read_function(function, self.environment, self.functions)
            return syntax.Call(span, CALL, arguments, name_of(definition, self._span(name)))
        if name == _LEFT_REWRITE and len(arguments) == 2:
            return rules.after_beginning(span, *arguments)
        if name.type == "BUILT_IN" and name not in (supported := [*operators.FUNCTIONS, _LEFT_REWRITE]):
            raise FstlangError(f"foma's function {name} is not supported", span, f"these are: {', '.join(supported)}")
        operator = operators.FUNCTIONS.get(name)
        if not (operator and operator.signature and operator.signature.most == len(arguments)):
            raise FstlangError(f"{name} does not take {len(arguments)} arguments", span, "compare its definition")
        return operator(span, *arguments)

    def substitution(
        self, tick: Token, _opening: Token, subject: Node, old: Node, new: Node | None, closing: Token
    ) -> Node:
        span = self._span(tick, closing)
        choices = CONCAT.parts(new) if new else ()
        labels = [syntax.Symbols(n.span, (n.name,)) if isinstance(n, syntax.Name) else n for n in (old, *choices)]
        if all(isinstance(label, syntax.Symbols) and len(label.symbols) <= 1 for label in labels):
            return operators.RELABEL(span, subject, *labels)
        if not all(map(_is_label, labels)):
            raise FstlangError("` replaces one symbol or pair by others", span, "write `[Network, old, new]")
        operator = operators.SUBSTITUTE if isinstance(labels[0], syntax.Symbols) else operators.SUBSTITUTE_LABEL
        return operator(span, subject, labels[0], UNION(span, *labels[1:]))

    def cross(self, upper: Node, lower: Node) -> Node:
        span, environment = self._span(upper, lower), self.environment
        if self._is_bare_negation(upper) and isinstance(upper, syntax.Operation):
            message = "HFST takes the whole pair after this \\, and foma only its upper side"
            environment.report.warn(message, span, "write [\\a]:b for any other symbol paired with b", DIFFERENCE)
            return operators.ALIGNED_SUBTRACT(span, syntax.AnySymbol(span), self.cross(upper.operands[-1], lower))
        if environment.is_hfst and _BRACED_TO_BRACKETED.match(span.source.text, span.start, span.end):
            message = "HFST 3.16 swaps the sides of this pair; here they stay as they are written"
            environment.report.warn(message, span, "to suit HFST too, put the left side in [ ]", DIFFERENCE)
        if isinstance(upper, syntax.Symbols) and isinstance(lower, syntax.Symbols):
            return signs.crossed(span, upper, lower)
        return environment.joined(span, ".x.", upper, [lower])

    def _is_bare_negation(self, node: Node) -> bool:
        """In HFST, `\\` binds less tightly than `:` and `::`."""
        is_difference = applies(node, operators.ALIGNED_SUBTRACT)
        return self.environment.is_hfst and is_difference and node.span.source.text[node.span.start] == "\\"

    def suffix(self, operand: Node, sign: Token) -> Node:
        span = self._span(operand, sign)
        if sign.startswith("::") and self._is_bare_negation(operand):
            message = "HFST takes this weight as part of what is negated, so it has no effect"
            self.environment.report.warn(message, span, "write [\\a]::1", DIFFERENCE)
            return operand
        if sign.startswith("::"):
            return syntax.Weighted(span, operand, weight_of(sign[2:], span))
        return signs.suffixed(span, operand, sign)

    def prefix(self, sign: Token, operand: Node) -> Node:
        span, environment = self._span(sign, operand), self.environment
        if sign.startswith("$::"):
            return rules.counting(span, environment.language(operand, "what is counted"), weight_of(sign[3:], span))
        if environment.is_hfst and sign == "\\":
            return operators.ALIGNED_SUBTRACT(span, syntax.AnySymbol(span), operand)
        anything = environment.any_beside(operand) if sign == "$" else syntax.AnySymbol(span)
        if environment.dialect is not Dialect.FOMA and sign == "$":  # HFST makes this operand the context of a rule
            operand = operators.UNWEIGHTED_IF_ACCEPTOR(operand.span, operand)
        elif not sign.startswith("$"):
            operand = environment.language(operand, "what is negated")
        return signs.prefixed(span, sign, operand, anything)

    def concatenation(self, *operands: Node) -> Node:
        if self.environment.rules:
            self._check_for_lost_composition(operands)
        return CONCAT(self._span(operands[0], operands[-1]), *operands)

    def _check_for_lost_composition(self, operands: tuple[Node, ...]) -> None:
        def is_rule(node: Node) -> bool:
            while applies(node := followed(node), COMPOSE):
                node = node.operands[-1]
            return node in self.environment.rules

        for before, node, after in zip((None, *operands), operands, operands[1:], strict=False):
            if not is_rule(after):
                continue
            if before and isinstance(node, syntax.Symbols) and node.span.text in ("o", "O", "0"):
                message = f"this {node.span.text} is a symbol, which is put before the rule"
                self.environment.report.warn(message, node.span, "did you mean .o.?", "lost composition")
            elif is_rule(node):
                message = "this rule is concatenated with the one before it, so each takes a part of the word"
                self.environment.report.warn(message, after.span, "is a .o. missing?", "lost composition")

    def operators(self, result: Node, *rest: Any) -> Node:
        for sign, run in groupby(zip(rest[::2], rest[1::2], strict=True), lambda step: str(step[0])):
            operands = [operand for _, operand in run]
            span = self._span(result, operands[-1])
            if sign in (".m>.", ".<m."):
                result = self._merged(span, sign, result, operands)
            else:
                result = self.environment.joined(span, sign, result, operands)
        return result

    def _merged(self, span: Span, sign: str, first: Node, rest: list[Node]) -> Node:
        if not self.environment.lists:
            raise FstlangError("a merge needs a list to fill", span, "declare the slots first, as in: list C k t b ;")
        classes = UNION(span, *self.environment.lists.values())
        for second in rest:
            template, filler = (second, first) if sign == ".m>." else (first, second)
            first = operators.MERGE(span, template, filler, classes)
        return first

    def dotted(self, opening: Token, inner: Node | None, closing: Token) -> Node:
        span = self._span(opening, closing)
        return Dotted(span, inner or empty(span))

    def mapping(self, left: Node, arrow: Token, right: Node | None = None) -> ArrowRule:
        return ArrowRule(self._span(left, right or arrow), left, str(arrow), right)

    def markup(self, left: Node, arrow: Token, before: Node | None, after: Node | None) -> ArrowRule:
        span = self._span(left, after or before or arrow)
        return ArrowRule(span, left, str(arrow), None, (before or empty(span), after or empty(span)))

    def context(self, left: Node | None, place: Token, right: Node | None) -> syntax.Context:
        left, right = (
            side and signs.language(self.environment.language(side, "a context"), LOWER) for side in (left, right)
        )
        span, edges = self._span(left or place, right or place), self.environment.free_edges
        while edges and edges[-1].source is span.source and span.start <= edges[-1].start < span.end:
            edges.pop()
        return syntax.Context(span, left, right)

    def contexts(self, *contexts: syntax.Context) -> tuple[syntax.Context, ...]:
        return contexts

    def group(self, *parts: Node | Token) -> list[ArrowRule]:
        return rules.group(parts, self.environment)

    def parallel(self, *parts: list[ArrowRule] | tuple[syntax.Context, ...] | Node) -> Node:
        return rules.parallel(parts, self.environment)

    def restriction(self, centre: Node, *runs: tuple[syntax.Context, ...]) -> Node:
        contexts = [context for run in runs for context in run]
        return rules.restriction(self._span(centre, contexts[-1]), centre, contexts, self.environment)


def _is_label(node: Node) -> bool:
    """One symbol, or one pair of them."""
    sides = CROSS.parts(node)
    return all(isinstance(s, syntax.AnySymbol) or (isinstance(s, syntax.Symbols) and len(s.symbols) < 2) for s in sides)
