"""The parts of a twolc file as written: variables, sets and half-open pairs are not yet worked out."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, cast

from lark import Token, UnexpectedInput

from fstlang.base.diagnostics import FstlangError, Report, Source, Span
from fstlang.language import syntax
from fstlang.language.lark_support import building, found_at, parser_for, place_of_error, span_of, terminals_of
from fstlang.language.operators import CONCAT, UNION
from fstlang.language.syntax import Node
from fstlang.notations.foreign import empty
from fstlang.notations.twolc.lexer import LETTERS, RULE_NAME
from fstlang.notations.xerox import signs

_TERMINALS = terminals_of(LETTERS=f"(?s:{LETTERS})", NAME=f'"{RULE_NAME}"|"[^"]*"')
_SIDES = re.compile(r"((?:%.|[^%:])*):(.*)", re.DOTALL)


@dataclass(eq=False)
class Atom(Node):
    """Each side as written, escapes and all; `?` where it is open. A lone symbol or name is on both sides."""

    upper: str
    lower: str
    is_lone: bool


class Block(NamedTuple):
    span: Span
    assignments: list[tuple[str, list[Atom]]]
    matcher: str


class Rule(NamedTuple):
    node: syntax.PairRule
    has_regex_centre: bool
    blocks: list[Block]


class Grammar(NamedTuple):
    alphabet: list[Atom]
    diacritics: list[Atom]
    sets: Sequence[tuple[Atom, list[Atom]]]
    definitions: Sequence[tuple[Atom, Node]]
    rules: list[Rule]


def parse_twolc(source: Source, report: Report) -> Grammar:
    parser = parser_for(Path(__file__).with_name("twolc.lark"), _Builder, lexer="basic", terminals=_TERMINALS)
    try:
        with building(_Builder(source, report)):
            return cast("Grammar", parser.parse(source.text))
    except UnexpectedInput as error:
        place = place_of_error(error, source)
        hint = (
            "is a ; missing before this?"
            if place.text[:1] in '_="' or place.text.isalpha()
            else "% makes the next character plain"
        )
        if curly := re.search(r"(?m)^[^\S\n]*[“„”«]", source.text[: place.end]):
            place, hint = source.span(curly.end() - 1, curly.end()), 'a rule\'s name stands in straight quotes: "name"'
        raise FstlangError(f"did not expect {found_at(place)}", place, hint) from None


class _Builder:
    def __init__(self, source: Source, report: Report) -> None:
        self._source = source
        self._report = report

    def _span(self, first: Token | Node, last: Token | Node | None = None) -> Span:
        return span_of(self._source, first, last)

    def start(
        self, alphabet: Any, diacritics: Any, _variables: Any, sets: Any, definitions: Any, *rules: Rule
    ) -> Grammar:
        return Grammar(alphabet or [], diacritics or [], sets or (), definitions or (), list(rules))

    def alphabet(self, *tokens: Token) -> list[Atom]:
        return [self.atom(token) for token in tokens if token.type in ("SYMBOL", "PAIR", "ANY")]

    diacritics = variables = alphabet

    def sets(self, *parts: Any) -> tuple[Any, ...]:
        return parts

    definitions = contexts = exceptions = where = sets

    def set(self, name: Token, *members: Token) -> tuple[Atom, list[Atom]]:
        return self.atom(name), self.alphabet(*members)

    assignment = set

    def definition(self, name: Token, body: Node | None, *_ends: Token) -> tuple[Atom, Node]:
        return self.atom(name), body or empty(self._span(name))

    def rule(self, name: Token, centre: Node, arrow: Token, contexts: Any, exceptions: Any, where: Any) -> Rule:
        if arrow[0] == "<" and re.match(r"[^\s\])]", self._source.text[self._span(arrow).start - 1]):
            message = "HFST reads this < as part of the symbol before it; here it begins the arrow"
            self._report.warn(message, self._span(arrow), "put a space before the arrow", "read unlike HFST")
        if not contexts:
            hint = "add one, such as _ ; for everywhere"
            self._report.warn("this rule has no context, so no place fits it", self._span(arrow), hint, "no context")
        span = self._span(name, (exceptions or contexts or [arrow])[-1])
        node = syntax.PairRule(span, name[1:-1], centre, arrow.replace("==", "="), contexts, exceptions or ())  # type: ignore[arg-type]
        return Rule(node, arrow.type == "REGEX_ARROW", [block for block in where or () if isinstance(block, Block)])

    def context(self, left: Node | None, place: Token, right: Node | None, *_ends: Token) -> syntax.Context:
        return syntax.Context(self._span(left or place, right or place), left, right)

    def block(self, *parts: Any) -> Block | None:
        *assignments, matcher = parts
        if not assignments:
            return None
        return Block(
            assignments[0][0].span, [(name.upper, values) for name, values in assignments], str(matcher or "freely")
        )

    def atom(self, token: Token) -> Atom:
        if token.type == "PAIR" and (sides := _SIDES.fullmatch(token)):
            return Atom(self._span(token), sides[1] or "?", sides[2] or "?", False)
        span = self._span(token)
        if token == ".#." and self._source.text.startswith(":", span.end):
            message = "as in HFST, this is the edge of the word and then another pair"
            self._report.warn(message, span, "write .#. without the colon", "colon after the edge")
        return Atom(span, str(token), str(token), True)

    def _missing(self, sign: Token) -> Node:
        message = f"one side of this {sign} is missing, so it is the empty string"
        self._report.warn(message, self._span(sign), f"remove the {sign}, or write []", "missing operand")
        return empty(self._span(sign))

    def operators(self, first: Node | None, *rest: Any) -> Node:
        result = first or self._missing(rest[0])
        for sign, written in zip(rest[::2], rest[1::2], strict=True):
            operand = written or self._missing(sign)
            span = self._span(result, operand)
            if sign == "|":
                result = UNION(span, *UNION.parts(result), operand)
            else:
                result = signs.joined(span, str(sign), result, [operand])
        return result

    def concatenation(self, *operands: Node) -> Node:
        return CONCAT(self._span(operands[0], operands[-1]), *operands)

    def prefix(self, sign: Token, operand: Node) -> Node:
        span = self._span(sign, operand)
        return signs.prefixed(span, sign, operand, Atom(span, "?", "?", True))

    def suffix(self, operand: Node, sign: Token) -> Node:
        return signs.suffixed(self._span(operand, sign), operand, sign)

    def brackets(self, opening: Token, inner: Node | None, closing: Token) -> Node:
        return inner or empty(self._span(opening, closing))

    def option(self, opening: Token, inner: Node | None, closing: Token) -> Node:
        return syntax.Repeat(self._span(opening, closing), self.brackets(opening, inner, closing), 0, 1)
