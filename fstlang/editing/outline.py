"""What a file declares and which files it names, read off its text.

The compiler's readers need a whole, correct file, and keep no place for much of this. An editor needs it at each
keystroke, from a file that is half typed.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from os.path import isfile  # Path.is_file raises on an overlong name
from pathlib import Path
from typing import NamedTuple

from fstlang.base.diagnostics import Source, Span
from fstlang.base.files import shipped_grammars
from fstlang.editing import colouring as notations
from fstlang.editing.colouring import (
    CLASS,
    ESCAPED_WORD,
    FOMA_WORD,
    IDENTIFIER,
    LEXD_WORD,
    QUOTED,
    TWOLC_WORD,
    Notation,
)
from fstlang.loading.registry import EXTENSIONS

RULE = "rule"
SYMBOL = "symbol"


class Declared(NamedTuple):
    kind: str  # its keyword, or what it is
    place: Span  # of its name
    whole: Span
    members: tuple[Declared, ...] = ()  # names that mean something only inside it

    @property
    def name(self) -> str:
        return self.place.text

    @property
    def is_definition(self) -> bool:
        return self.kind not in ("test", "tags", "symbols", "import", "Multichar_Symbols")

    @property
    def is_model(self) -> bool:
        return self.is_definition and self.kind != "flag" and not (self.kind == "define" and self.members)


class Link(NamedTuple):
    place: Span
    path: Path
    prefix: str = ""
    is_import: bool = True


# Stricter than the keyword alone, which would take the sentence "test the water" for a declaration.
DECLARATION = re.compile(
    rf"(?P<kind>{'|'.join(notations.FSTL.keywords)})[ \t]+"
    r"(?:(?<=import\s)\s*(?=\")|(?:(?<=tags\s)|(?<=symbols\s))\s*(?=\S)"
    rf"|(?P<name>{IDENTIFIER}(?:\.{IDENTIFIER})*+)(?=\s*[{{=(]|[ \t]+(?:{'|'.join(notations.HEADER_WORDS)})\b))"
)
_FSTL_PIECE = re.compile(rf"^[ \t]*(?=\w)|{QUOTED}|//.*|{CLASS}|[{{}}]", re.MULTILINE)
_FSTL_SYMBOL = rf'//.*|"(?P<quoted>(?:[^"\\\n]|\\.)*+)"|(?P<{SYMBOL}>[^\s"]+)'
_LABEL = rf"(?:^|\{{)[ \t]*(?P<{RULE}>{IDENTIFIER}):"
_MEMBERS = {
    "tags": _FSTL_SYMBOL,
    "symbols": _FSTL_SYMBOL,
    "rules": _LABEL,
    "twolevel": _LABEL,
    "chunker": _LABEL,
    "fst": rf"//.*|{QUOTED}|\bon\s.*|\b(?!(?:start|final)\b)(?P<state>\w+'*)",
    "grammar": rf"(?:^|\{{)[ \t]*(?P<category>{IDENTIFIER}(?:-{IDENTIFIER})*+'*)(?=[^\n\"]*?(?:->|→))",
    "flag": rf"//.*|[=|]\s*(?P<value>{IDENTIFIER})",
    "define": rf"=[\s\S]*|(?P<parameter>{IDENTIFIER})",
    "Multichar_Symbols": rf"!.*|(?P<{SYMBOL}>(?:%.|[^\s%!])+)",
}
# In other tools' files, a declaration runs from one match to the next.
_HEADINGS = {
    "lexc": rf"^[ \t]*(?:L(?:EXICON|exicon)[ \t]+(?P<LEXICON>{ESCAPED_WORD})(?![ \t]*;)|(?P<definition>\w+)[ \t]+=\s"
    r"|(?P<Multichar_Symbols>Multichar_Symbols|MULTICHAR_SYMBOLS)|Definitions\s*$)",
    "twolc": rf'^[ \t]*(?:"(?P<{RULE}>(?:%.|[^"%\n])*+)"|(?P<set>{TWOLC_WORD})\s*=(?![=>])'
    r"|(?:Sets|Definitions|Rules)\b)",
    "foma": rf"(?:^|(?<=;))[ \t]*(?:def(?:ine)?[ \t]+(?P<define>{FOMA_WORD})"
    rf"|(?:{'|'.join(notations.FOMA.keywords)})\s)",
    "lexd": rf"^[ \t]*(?:LEXICON[ \t]+(?P<LEXICON>{LEXD_WORD})|PATTERN[ \t]+(?P<PATTERN>{LEXD_WORD})"
    rf"|ALIAS[ \t]+\S+[ \t]+(?P<ALIAS>{LEXD_WORD})|(?P<PATTERNS>PATTERNS))",
}
_FILE_NAMED = {
    "fstl": re.compile(
        rf'(?:^[ \t]*(?P<import>import)|\bfrom|\btreebank|=)[ \t]*"(?P<path>[^"\n]+\.\w+)"'
        rf"(?:.*?\bas[ \t]+(?P<prefix>{IDENTIFIER}))?",
        re.MULTILINE,
    ),
    "foma": re.compile(
        r'(?P<import>^[ \t]*(?:source|read[ \t]+(?!re(?:gex)?\b)[\w-]+)[ \t]+(?:<[ \t]*)?|@\w*")'
        r'(?P<path>[^\s;"@]+)(?P<prefix>)',
        re.MULTILINE,
    ),
}


class Outline:
    def __init__(self, source: Source, notation: Notation) -> None:
        self.source = source
        self.notation = notation
        self.is_native = notation is notations.FSTL

    @cached_property
    def declarations(self) -> list[Declared]:
        text = self.source.text
        starts = list(
            self._native_starts() if self.is_native else re.finditer(_HEADINGS[self.notation.name], text, re.MULTILINE)
        )
        found = []
        for start, end in zip(starts, [*(later.start() for later in starts[1:]), len(text)], strict=False):
            if group := start.lastgroup:
                kind = start["kind"] if self.is_native else group
                place = self.source.span(*start.span(group))
                whole = self.source.span(start.start(), end)
                found.append(Declared(kind, place, whole, tuple(self._members(kind, place.end, end))))
        return found

    def _native_starts(self) -> Iterator[re.Match[str]]:
        text, depth = self.source.text, 0
        for piece in _FSTL_PIECE.finditer(text):
            depth = max(0, depth + (piece[0] == "{") - (piece[0] == "}"))
            start = None if piece[0].strip() else DECLARATION.match(text, piece.end())
            # A definition at the margin ends a block that was left open.
            if start and (not depth or (start["name"] and not piece[0])):
                depth = 0
                yield start

    def _members(self, kind: str, start: int, stop: int) -> Iterator[Declared]:
        if kind not in _MEMBERS or (kind == "define" and not self.is_native):
            return
        matches = re.compile(_MEMBERS[kind], re.MULTILINE).finditer(self.source.text, start, stop)
        named = [
            (match.lastgroup, self.source.span(*match.span(match.lastgroup))) for match in matches if match.lastgroup
        ]
        for (group, place), end in zip(named, [*(later.start for _, later in named[1:]), stop], strict=False):
            whole = self.source.span(place.start, end) if group in (RULE, "category") else place
            yield Declared(SYMBOL if group == "quoted" else group, place, whole)

    @cached_property
    def links(self) -> list[Link]:
        pattern = _FILE_NAMED.get(self.notation.name)
        links = []
        for match in pattern.finditer(self.source.text) if pattern else ():
            path = self.source.folder / match["path"]
            if self.is_native and not isfile(path) and isfile(shipped_grammars() / match["path"]):  # noqa: PTH113
                path = shipped_grammars() / match["path"]
            links.append(
                Link(
                    self.source.span(*match.span("path")), path.resolve(), match["prefix"] or "", bool(match["import"])
                )
            )
        return links

    @property
    def declares_only_machines(self) -> bool:
        return not any(found.kind in EXTENSIONS.declarations for found in self.declarations)

    def around(self, offset: int) -> Declared | None:
        return next(
            (found for found in reversed(self.declarations) if found.whole.start <= offset <= found.whole.end), None
        )
