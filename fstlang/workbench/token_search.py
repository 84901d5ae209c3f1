"""Searching by patterns over tokens, written as for NLTK's `findall`: `<a> (<.*>) <man>`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, cast, overload

from fstlang.base.arguments import check_text
from fstlang.base.decoding import source_of
from fstlang.base.diagnostics import FstlangError, placed
from fstlang.base.limits import too_large
from fstlang.base.symbols import Inventory, nfc
from fstlang.fst.transducer import Transducer
from fstlang.language.literals import repeat_bounds
from fstlang.language.patterns import compile_pattern
from fstlang.text import shipped
from fstlang.text.limits import MAX_PATTERN_NESTING, MAX_PATTERN_SIZE
from fstlang.text.matcher import TokenMatcher
from fstlang.text.multiwords import Gazetteer
from fstlang.text.pattern_machine import PatternMachine
from fstlang.text.spans import flattened
from fstlang.text.token_patterns import EDGE, NOTHING, SpanRule, TokenContext, TokenPattern, chained
from fstlang.text.units import Token, TokenMatch

if TYPE_CHECKING:
    from fstlang.fst.machine import Machine

_PIECE = re.compile(r"<(?:\\.|\[\^?\]?(?:\\.|[^\]\\])*+\]|[^<>\\])++>|\(\?:|\{(?:\d{1,9}(?:,\d{0,9})?|,\d{1,9})\}|\S")
_HINT = "each token stands in angle brackets, as in: <a> (<.*>) <man|woman>"


def is_token_pattern(expression: str) -> bool:
    """No expression of the language begins so."""
    return bool(re.match(r"(?:[\s^(]|\?:)*<", expression))


class _Reader:
    """By recursive descent. A group is a role, named by its number."""

    def __init__(self, text: str) -> None:
        self.source = source = source_of("<pattern>", nfc(text))
        self.pieces = [source.span(*found.span()) for found in _PIECE.finditer(source.text)][::-1]
        self.whole = source.span(0, len(source.text))
        self.tests: dict[str, Gazetteer] = {}
        self.groups = 0

    def _takes(self, sign: str) -> bool:
        return bool(self.pieces and self.pieces[-1].text == sign and self.pieces.pop())

    def rule(self) -> SpanRule:
        left, choices = EDGE if self._takes("^") else NOTHING, self._choices(0)
        context = TokenContext(left, EDGE if self._takes("$") else NOTHING)
        if self.pieces:
            raise FstlangError(f"did not expect {self.pieces[-1].text}", self.pieces[-1], _HINT)
        if choices[1:] and EDGE in context:
            raise FstlangError("^ and $ hold for the whole pattern", self.whole, "put the choices in (?: )")
        if (pattern := chained("or", choices)).may_be_empty:
            raise FstlangError("this could match no tokens at all", self.whole, "change a * to +, or drop a ?")
        if pattern.size > MAX_PATTERN_SIZE:
            raise too_large("tests in one pattern", MAX_PATTERN_SIZE, "lower the counts")
        return SpanRule("0", pattern, (context,))

    def _choices(self, depth: int) -> list[TokenPattern]:
        if depth > MAX_PATTERN_NESTING:
            raise too_large("levels of nesting", MAX_PATTERN_NESTING)
        choices: list[list[TokenPattern]] = [[]]
        while self.pieces and self.pieces[-1].text not in (")", "$"):
            if self._takes("|"):
                choices.append([])
            else:
                choices[-1].append(self._repeated(self._atom(depth)))
        return [chained("sequence", parts) for parts in choices]

    def _repeated(self, part: TokenPattern) -> TokenPattern:
        if not (self.pieces and re.fullmatch(r"[*+?]|\{.+", self.pieces[-1].text)):
            return part
        least, most = repeat_bounds((sign := self.pieces.pop()).text)
        if most is not None and most < max(least, 1):
            raise FstlangError(f"{sign.text} allows nothing", sign, "put the smaller number first")
        if self._takes("?"):
            raise FstlangError("a match is always the longest", sign, "remove the ? after this")
        return TokenPattern("repeat", parts=(part,), least=least, most=most)

    def _atom(self, depth: int) -> TokenPattern:
        piece = self.pieces.pop()
        if piece.text in ("(", "(?:"):
            number = self.groups = self.groups + (piece.text == "(")
            inner = chained("or", self._choices(depth + 1))
            if not self._takes(")"):
                raise FstlangError("this bracket is not closed", piece, "add a ); $ stands only at the very end")
            return TokenPattern("role", str(number), (inner,)) if piece.text == "(" else inner
        if not piece.text.endswith(">") or len(piece.text) < 3:
            raise FstlangError(f"did not expect {piece.text}", piece, _HINT)
        if piece.text not in self.tests:
            with placed(piece):
                self.tests[piece.text] = Gazetteer(Transducer(compile_pattern(piece.text[1:-1], Inventory())))
        return TokenPattern("regex", piece.text)


class TokenSearch:
    """Matches are leftmost longest, and lie within a sentence."""

    def __init__(self, pattern: str) -> None:
        reader = _Reader(pattern)
        with placed(reader.whole):
            self._machine = PatternMachine(reader.rule())
        self._tests, self._groups = reader.tests, reader.groups

    def matches(self, sentences: Sequence[Sequence[Token]]) -> list[tuple[int, TokenMatch]]:
        """Each with the number of its sentence."""
        matcher = TokenMatcher([[token.text for token in tokens] for tokens in sentences], self._tests)
        found = []
        for at, chunks in matcher.matches(self._machine).items():
            for chunk in chunks:
                # Of a group that is repeated, the last turn counts.
                texts = {int(part.label): _joined(sentences[at][part.start : part.end]) for part in flattened([chunk])}
                found.append((at, TokenMatch(*texts[0], tuple(map(texts.get, range(1, self._groups + 1))))))
        return found


def _joined(tokens: Sequence[Token]) -> Token:
    return Token(" ".join(token.text for token in tokens), tokens[0].start, tokens[-1].end)


_token_search = lru_cache(16)(TokenSearch)


@overload
def search(pattern: str, text: str | Sequence[str], *, tokens: bool = False) -> list[TokenMatch]: ...
@overload
def search(pattern: Machine, text: str, *, tokens: bool = False) -> list[Token]: ...
def search(
    pattern: Machine | str, text: str | Sequence[str], *, tokens: bool = False
) -> list[Token] | list[TokenMatch]:
    """The matches of a machine's lower side. With `tokens`, over each sentence's tokens with spaces between them.

    A string is a token pattern, such as `<a> (<.*>) <man>`. It also takes a list of tokens, which offsets count.
    """
    if not (isinstance(pattern, str) and is_token_pattern(pattern)):
        return shipped.search(cast("Machine", pattern), cast(str, text), tokens=tokens)
    if isinstance(text, str):
        sentences = shipped.sentences(text)
    else:
        sentences = [[Token(word, at, at + 1) for at, word in enumerate(text)]]
        for token in sentences[0]:
            check_text("each token", token.text)
    return [match for _, match in _token_search(pattern).matches(sentences)]
