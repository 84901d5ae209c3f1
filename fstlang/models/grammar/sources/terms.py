"""Reading a meaning, in our notation or in NLTK's; and the errors that the readers of rules share."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Literal, cast

from lark import Token, UnexpectedInput

from fstlang.base.diagnostics import FstlangError, Span
from fstlang.base.limits import LimitError
from fstlang.language.lark_support import building, found_at, parser_for, place_of_error, span_of
from fstlang.language.literals import unquote
from fstlang.models.grammar import limits
from fstlang.models.grammar.rules.terms import ABSENT, Term

_Nested = tuple[Term, int]  # with its depth

_SPELLINGS = {"<=>": "<->", "=>": "->", "^": "&", "==": "=", "+": "join", "λ": "\\", "forall": "all", "exist": "exists"}
_SPELLINGS |= {"∀": "all", "∃": "exists"}
# NLTK reserves these words, which in .fstl are constants.
_NLTK_SIGNS = {"and": "&", "or": "|", "not": "-", "implies": "->", "iff": "<->", "some": "∃"}
_HINTS = {
    "fstl": "a meaning reads: \\x. on(x, $NP), with & | - -> = all and exists",
    "nltk": "of NLTK's logic, fstlang reads \\ all exists - & | -> <-> = != and application; "
    "not DRS boxes, types or iota",
}


def unexpected(error: UnexpectedInput, within: Span) -> tuple[Span, str]:
    """The place of a syntax error in a stretch of a source, and what stands there."""
    place = place_of_error(error, within.source, within.start)
    if getattr(getattr(error, "token", None), "type", "") == "$END":
        return within.source.span(within.end, within.end), "the end"
    return place, found_at(place)


def probability_of(number: str, span: Span) -> float:
    if not 0 <= (probability := float(number)) <= 1:
        raise FstlangError(f"a probability cannot be {probability:g}", span, "give one from 0 to 1")
    return probability


def too_deep(span: Span) -> LimitError:
    return LimitError(f"this nests deeper than the limit of {limits.MAX_RULE_NESTING}", span, "name some of its parts")


class _TermBuilder:
    def __init__(self, span: Span, slot_of: Callable[[Span], Term]) -> None:
        self.span, self.slot_of = span, slot_of

    def _made(self, form: str, name: str, *parts: _Nested) -> _Nested:
        if (depth := 1 + max(depth for _, depth in parts)) > limits.MAX_RULE_NESTING:
            raise too_deep(self.span)
        return Term(_SPELLINGS.get(form, form), name, tuple(term for term, _ in parts)), depth

    def name(self, token: Token) -> _Nested:
        return Term("name", str(token)), 0

    def text(self, token: Token) -> _Nested:
        text = unquote(token, span_of(self.span.source, token, offset=self.span.start))
        return Term("name", text) if text else ABSENT, 0

    def slot(self, token: Token) -> _Nested:
        return self.slot_of(span_of(self.span.source, token, offset=self.span.start)), 0

    def application(self, *parts: _Nested) -> _Nested:
        return self._made("apply", "", *parts)

    def negation(self, _sign: Token, operand: _Nested) -> _Nested:
        return self._made("-", "", operand)

    def connective(self, left: _Nested, sign: Token, right: _Nested) -> _Nested:
        return self._made(str(sign), "", left, right)

    def binder(self, token: Token) -> str:
        return str(token)

    def binding(self, binder: str, *rest: Token | _Nested) -> _Nested:
        body = cast(_Nested, rest[-1])
        for name in reversed(rest[:-1]):
            body = self._made(binder, str(name), body)
        return body


def read_term(span: Span, notation: Literal["fstl", "nltk"], slot_of: Callable[[Span], Term]) -> Term:
    """`slot_of` says what $x or ?x stands for."""
    parser = parser_for(Path(__file__).with_name("terms.lark"), _TermBuilder, "fstl", "nltk")
    text = span.text
    if notation == "nltk":  # padded, so that places stay as they are
        text = re.sub(r"[?@]?\w+", lambda word: _NLTK_SIGNS.get(word[0], word[0]).ljust(len(word[0])), text)
    try:
        with building(_TermBuilder(span, slot_of)):
            return cast(_Nested, parser.parse(text, start=notation).children[0])[0]
    except UnexpectedInput as error:
        place, found = unexpected(error, span)
        raise FstlangError(f"did not expect {found} in this meaning", place, _HINTS[notation]) from None
