"""The tokens of a regular expression, which depend on the dialect and on what is defined."""

import re
from collections.abc import Collection, Iterator
from functools import cache

from lark import Token

from fstlang.base.diagnostics import FstlangError, Span
from fstlang.notations.xerox.dialects import Dialect

_RESERVED = r"""\s!"%$&()*+,\-./:;<>@\[\\\]^_{|}~"""
_FOMA_SIGNS = "∘×∥→∪∩≺≻¬₁₂⁻∅∀∃∈∧∨↔≤≥"
SYMBOLS = {
    Dialect.FOMA: rf"(?:%.|(?!=>)[^{_RESERVED}#`{_FOMA_SIGNS}])++",
    Dialect.XFST: rf"\?|(?:%.|(?!=>)[^{_RESERVED}#`?{_FOMA_SIGNS}])++",
    Dialect.HFST: rf"\?|(?!#|`[\s\[])(?:%.|(?!=>)[^{_RESERVED}?])++",
}
# A backslash does not keep a quote open, but `"\""` can mean nothing else.
_QUOTED = r'"\\""|"[^"\n]*+"'
_BRACED = r"\{[^}]++\}"
_COMMENT = r"[!#][^\n]*+"
# The first that fits wins. Those outside ASCII are never reached in HFST, where they are letters.
_SIGNS = {
    "EDGE": r"\.#\.",
    "ARROW": r"\((?:@?<?->@?|@?<-@?|@>|>@|@<|<@)\)|<->|@->|->@|@<-|<-@|->|<-|@>|>@|@<|<@",
    "FILE": r'@(?:bin|txt|stxt|re|pl)?"[^"\n]*"',
    "COMPOSE": r"\.[oOx]\.|\.m>\.|\.<m\.|[∘×]",
    "BOOLEAN": r"\.[Pp]\.|\.-[ul]\.|\|(?!\|)|[-&∪∨∩∧→↔]",
    "SLASH": r"///|/\\/|\./\.|\\\\\\|/(?!/)",
    "SIDES": r"\|\||//|\\\\|\\/",
    "ORDER": r"<>|[<>≺≻∥]",
    "_RESTRICTS": "=>",
    "_MARKUP": r"(?:\.\.\.)+",
    "PREFIX": r"[~¬]|\$(?:\.(?!#\.)|\?|::[-+]?\d+(?:\.\d+)?)?",
    "SUFFIX": r"[*+₁₂]|⁻¹|\.[12ulirf]|\^(?:[<>]?\d{1,9}|\{ *\d{1,9} *, *\d{1,9} *\})|::[-+]?\d+(?:\.\d+)?",
    "_COLON": ":",
    "BACKSLASH": r"\\",
    "BACKTICK": "`",
    "BUILT_IN": r"_(?:is(?:unambiguous|identity|functional)|notid|lm|loweruniq(?:eps)?|allfinal|(?:un)?ambpart|ambdom"
    r"|eq|marktail|add(?:finalloop|nonfinalloop|loop|sink)|leftrewr|flatten|sublabel|closeu?)(?=\()",
    "PLACE": "_+",
    "DOTTED_OPEN": r"\[\.(?!#\.)",
    "DOTTED_CLOSE": r"\.\]",
    "LEFT_SQUARE": r"\[",
    "RIGHT_SQUARE": r"\]",
    "LEFT_ROUND": r"\(",
    "RIGHT_ROUND": r"\)",
    "_PARALLEL": ",,",
    "_COMMA": ",",
    "EMPTY_SET": "∅",
    "LOGIC": "[∀∃∈]",
    "STRAY": r"[.^@}≤≥⁻]",
    "HARD_SPACE": r"\s",
    "UNEXPECTED": ".",
}
_OPENING = ("LEFT_ROUND", "LEFT_SQUARE", "DOTTED_OPEN")
_CLOSING = ("RIGHT_ROUND", "RIGHT_SQUARE", "DOTTED_CLOSE")
_BETWEEN_OPERANDS = ("", "BOOLEAN", "COMPOSE", "_COLON", "ARROW")

_ESCAPES = {
    Dialect.FOMA: re.compile(r"\\u[0-9a-fA-F]{4}"),
    Dialect.XFST: re.compile(r'\\(?:u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|[0-3][0-7]{2}|[abfnrtv"\\])'),
    Dialect.HFST: re.compile(r"\\(?:u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|[0-3][0-7]{2}|.)"),
}
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))


@cache
def _scanner(dialect: Dialect) -> re.Pattern[str]:
    kinds = {"SYMBOL": SYMBOLS[dialect], "QUOTED": _QUOTED, "BRACED": _BRACED, **_SIGNS}
    if dialect is Dialect.HFST:
        kinds["SUFFIX"] = r"\^[ \t]*\d{1,9},\d{1,9}|\^[<>]?[ \t]+\d{1,9}|" + kinds["SUFFIX"]
    choices = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in kinds.items())
    return re.compile(rf"(?:[ \t\n\r\f\v]++|{_COMMENT})*+(?:{choices})?", re.DOTALL)


@cache
def _up_to_semicolon(dialect: Dialect) -> re.Pattern[str]:
    return re.compile(rf"(?:{SYMBOLS[dialect]}|{_QUOTED}|{_BRACED}|\.#\.|{_COMMENT}|[^;])*+", re.DOTALL)


def end_of_expression(rest: Span, dialect: Dialect) -> int:
    """Where the first semicolon that ends an expression is; or the end of the span."""
    found = _up_to_semicolon(dialect).match(rest.source.text, rest.start, rest.end)
    return found.end() if found else rest.start


def is_blank(span: Span) -> bool:
    return bool(re.compile(rf"(?:\s|{_COMMENT})*+").fullmatch(span.source.text, span.start, span.end))


def unquoted(quoted: Span, dialect: Dialect) -> str:
    def character(escape: re.Match[str]) -> str:
        code = escape[0][1:]
        if len(code) == 1:
            return _CONTROLS.get(code, code)
        number = int(code[1:], 16) if code[0] in "ux" else int(code, 8)
        if number == 0 or 0xD800 <= number <= 0xDFFF:
            raise FstlangError(f"{escape[0]} is not a character", quoted, "check the digits")
        return chr(number)

    inside = quoted.text[1:-1]
    if "\\" not in inside:
        return inside
    return '"' if inside == '\\"' else _ESCAPES[dialect].sub(character, inside)


def tokens_of(
    span: Span, dialect: Dialect, names: Collection[str], functions: Collection[tuple[str, int]]
) -> list[Token]:
    """Their places count from the start of the source. `functions` are names, each with a number of arguments."""
    tokens = list(_scanned(span, dialect, names))
    kinds = {token.type for token in tokens}
    if "HARD_SPACE" in kinds:
        tokens = list(_with_hard_spaces_as_letters(tokens, span.source.text))
    if functions or not kinds.isdisjoint(["BUILT_IN", "BACKTICK"]):
        _mark_calls(tokens, span.source.text, functions)
    return tokens


def _scanned(span: Span, dialect: Dialect, names: Collection[str]) -> Iterator[Token]:
    text, at, scan = span.source.text, span.start, _scanner(dialect).match
    while (found := scan(text, at, span.end)) and (kind := found.lastgroup):
        start, at = found.span(kind)
        if kind == "PLACE" or (kind == "SYMBOL" and text.startswith(("_", "?"), at)):
            word = re.compile(r"\w*").match(text, start, span.end)
            if word and word[0] in names:  # only xfst lets a name hold an underscore
                kind, at = "SYMBOL", word.end()
                # `(Name?)` is a slip for `(Name)` in every tool. Grammars that have it were tested with foma.
                at += text.startswith("(", start - 1) and text.startswith("?)", at)
        yield Token(kind, text[start:at], start, end_pos=at)


def _with_hard_spaces_as_letters(tokens: list[Token], text: str) -> Iterator[Token]:
    """The tools read every space outside ASCII as a letter. So do we, where it cannot be meant to part two tokens."""
    kinds = ["", *(token.type for token in tokens), ""]
    for before, token, after in zip(kinds, tokens, kinds[2:], strict=False):
        if token.type == "HARD_SPACE":
            start = token.start_pos or 0
            stands_alone = re.fullmatch(r"\S \s \S", text[max(start - 2, 0) : start + 3])
            is_operand = before in (*_BETWEEN_OPERANDS, *_OPENING) and after in (*_BETWEEN_OPERANDS, *_CLOSING)
            if not (stands_alone or is_operand):
                continue
            token.type = "SYMBOL"
        yield token


def _mark_calls(tokens: list[Token], text: str, functions: Collection[tuple[str, int]]) -> None:
    """Tell the names of functions from symbols, and the commas between arguments from those inside a rule."""
    names = {name for name, _ in functions}
    brackets: list[tuple[Token | None, list[Token]]] = []  # each with its function, and the signs directly inside it
    callee = None
    for token in tokens:
        if token.type in _OPENING:
            brackets.append((callee, []))
        elif token.type in _CLOSING and brackets:
            function, signs = brackets.pop()
            if function:
                _mark_arguments(signs, {count for name, count in functions if name == function})
        elif brackets and token.type in ("_COMMA", "ARROW", "PLACE"):
            brackets[-1][1].append(token)
        elif token.type == "SYMBOL" and token in names and text.startswith("(", token.end_pos):
            token.type = "FUNCTION"
        callee = token if token.type in ("FUNCTION", "BUILT_IN", "BACKTICK") else None


def _mark_arguments(signs: list[Token], counts: set[int]) -> None:
    kinds = ["", *(sign.type for sign in signs), ""]
    may_join_rules = kinds.count("_COMMA") + 1 not in counts
    for before, sign, after in zip(kinds, signs, kinds[2:], strict=False):
        goes_on = after == "PLACE" or (may_join_rules and after == "ARROW")
        if sign.type == "_COMMA" and not (goes_on and before in ("ARROW", "PLACE")):
            sign.type = "_NEXT_ARGUMENT"
