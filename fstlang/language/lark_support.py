"""What every Lark-based reader needs: one parser for each grammar, and errors in words.

Only this module uses what Lark does not document: its tables as data, and the lexer of an interactive parse.
So pyproject.toml caps Lark's version, and tests/language/test_lark_support.py tries both.
"""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any, Literal

import lark
from lark import Lark, Token, UnexpectedCharacters, UnexpectedInput, UnexpectedToken
from lark.grammar import Rule
from lark.lark import PostLex
from lark.lexer import TerminalDef

from fstlang.base.diagnostics import FstlangError, Source, Span, shortened
from fstlang.base.files import cache_folder, digest, make_private_folder, write_atomically
from fstlang.language.syntax import Node

_builder: ContextVar[object] = ContextVar("builder")


class _ToCurrentBuilder:
    """Lark binds its callbacks once, when the parser is made; each file needs a builder of its own."""

    def __init__(self, builder_class: type) -> None:
        self._builder_class = builder_class

    def __getattr__(self, rule: str) -> Callable[[list[Any]], Any]:
        if rule.startswith("_") or not rule.islower():
            raise AttributeError(rule)
        method = getattr(self._builder_class, rule)
        return lambda children: method(_builder.get(), *children)


class _LineEnds(PostLex):
    always_accept = ("_NL",)

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        return stream


def terminals_of(**patterns: str) -> str:
    """Python's patterns as the `terminals` of a grammar, so that a token that editors need too is written once."""
    escaped = {name: pattern.replace("/", r"\/") for name, pattern in patterns.items()}
    return "".join(f"{name}: /{pattern}/\n" for name, pattern in escaped.items())


@cache
def parser_for(
    grammar: Path,
    builder_class: type,
    *starts: str,
    lexer: Literal["basic", "contextual"] = "contextual",
    line_ends_anywhere: bool = False,
    terminals: str = "",
) -> Lark:
    """An LALR parser that calls the methods of the builder given to `building`."""
    text, postlex = grammar.read_text(encoding="utf-8") + terminals, _LineEnds() if line_ends_anywhere else None
    key = repr((text, starts, lexer, line_ends_anywhere, lark.__version__, sys.version))
    stored = cache_folder() / "parsers" / digest(key.encode())[:32]
    # Working out the tables takes longer than most grammars take to compile. Lark's own cache would unpickle them.
    tables = _stored_tables(stored)
    if tables is None:
        made = Lark(text, parser="lalr", lexer=lexer, start=list(starts or ["start"]), postlex=postlex)
        data, memo = made.memo_serialize([TerminalDef, Rule])
        data["options"]["postlex"] = None
        tables = json.dumps([data, memo], default=sorted).encode()
        with suppress(FstlangError, OSError):
            make_private_folder(stored.parent)
            write_atomically(stored, [digest(tables).encode(), tables])
    data, memo = json.loads(tables, object_hook=_with_numbers_as_keys)
    load: Callable[..., Lark] = Lark._load_from_dict
    return load(data, memo, transformer=_ToCurrentBuilder(builder_class), postlex=postlex)


def _stored_tables(path: Path) -> bytes | None:
    with suppress(OSError):
        checksum, bracket, rest = path.read_bytes().partition(b"[")
        if checksum == digest(bracket + rest).encode():
            return bracket + rest
    return None


def _with_numbers_as_keys(table: dict[str, Any]) -> dict[Any, Any]:
    return {int(key): value for key, value in table.items()} if next(iter(table), "").isdecimal() else table


@contextmanager
def building(builder: object) -> Iterator[None]:
    token = _builder.set(builder)
    try:
        yield
    finally:
        _builder.reset(token)


class Stepper:
    """A parse that is fed token by token."""

    def __init__(self, parser: Lark, text: str = "") -> None:
        self._state: Any = parser.parse_interactive(text)
        self.feed: Callable[[Token], object] = self._state.feed_token
        self.finish: Callable[[], object] = self._state.feed_eof

    def tokens(self) -> Iterator[Token]:
        """Each is cut from the text by what the parser can take after those fed so far."""
        yield from self._state.lexer_thread.lex(self._state.parser_state)

    def expected(self) -> set[str]:
        return set(self._state.choices())


def span_of(source: Source, first: Token | Node, last: Token | Node | None = None, offset: int = 0) -> Span:
    """From the start of one token or node to the end of another. Tokens count their places from `offset`."""
    last = first if last is None else last
    start = first.span.start if isinstance(first, Node) else offset + (first.start_pos or 0)
    end = last.span.end if isinstance(last, Node) else offset + (last.end_pos or 0)
    return source.span(start, end)


def place_of_error(error: UnexpectedInput, source: Source, offset: int = 0) -> Span:
    if isinstance(error, UnexpectedToken) and error.token.type != "$END":
        start = offset + (error.token.start_pos or 0)
        return source.span(start, start + len(error.token.split()[0] if error.token.strip() else ""))
    if isinstance(error, UnexpectedCharacters):
        start = offset + (error.pos_in_stream or 0)
        return source.span(start, start + 1)
    end = len(source.text.rstrip())
    return source.span(end, end)


def found_at(place: Span) -> str:
    if place.text:
        return f"`{shortened(place.text)}`"
    return "the end of the line" if place.source.text[place.end :].strip() else "the end of the file"


def in_words(parser: Lark, terminals: Iterable[str], descriptions: Mapping[str, str]) -> str:
    """A list such as "a name, `{` or the end of the line". Terminals described as "" are left out."""
    patterns = {terminal.name: terminal.pattern for terminal in parser.terminals}
    words = set()
    for name in terminals:
        if name in descriptions:
            words.add(descriptions[name])
        elif name in patterns and patterns[name].type == "str":
            words.add(f"`{patterns[name].value}`")
    listed = sorted(words - {""}, key=lambda word: (word.startswith("`"), word))
    return " or ".join(filter(None, [", ".join(listed[:-1]), *listed[-1:]]))
