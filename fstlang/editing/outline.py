"""What a file declares and which files it names, read off its text.

The compiler's readers need a whole, correct file, and keep no place for much of this. An editor needs it at each
keystroke, from a file that is half typed.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from os.path import isfile  # Path.is_file raises on an overlong name
from pathlib import Path, PurePath
from typing import NamedTuple

from fstlang.base.diagnostics import Source, Span
from fstlang.base.files import shipped_grammars
from fstlang.language.lexer import RULE, SECTION, SYMBOL
from fstlang.language.loader import Notation
from fstlang.language.tokens import COMMENT, DOTTED_NAME, STRING
from fstlang.loading.registry import FSTL, NOTATIONS


def served_notations() -> list[Notation]:
    """Those that the language server, VS Code and Pygments know. The playground colours a few more."""
    return [notation for notation in NOTATIONS if notation.lexer and notation.lexer.pieces]


def notation_of(path: PurePath) -> Notation | None:
    return next((notation for notation in served_notations() if path.suffix.lower() in notation.endings), None)


class Declared(NamedTuple):
    kind: str  # its keyword, or what it is
    place: Span  # of its name
    whole: Span  # up to the next declaration
    members: tuple[Declared, ...] = ()  # names that mean something only inside it
    is_definition: bool = True
    end: int | None = None  # of its last line, where the notation tells

    @property
    def name(self) -> str:
        return self.place.text

    @property
    def is_model(self) -> bool:
        if self.kind == "paradigm":
            return bool(re.match(rf'(?:{COMMENT}|{STRING}|[^{{"])*?\bfor\b', self.whole.text[: self._length]))
        return self.is_definition and self.kind not in ("flag", "tags") and not (self.kind == "define" and self.members)

    @property
    def parent(self) -> str:
        """The name of the paradigm that it is like, if any."""
        found = re.compile(rf"[ \t]+like[ \t]+({DOTTED_NAME})").match(self.whole.source.text, self.place.end)
        return found[1] if found else ""

    @property
    def _length(self) -> int:
        return (self.end or self.whole.end) - self.whole.start


class FileLink(NamedTuple):
    place: Span
    path: Path
    prefix: str = ""
    is_import: bool = True


class Outline:
    def __init__(self, source: Source, notation: Notation) -> None:
        assert notation.lexer
        self.source = source
        self.notation = notation
        self.lexer = notation.lexer
        self.is_native = notation is FSTL

    @cached_property
    def declarations(self) -> list[Declared]:
        headings, found = list(self.lexer.headings(self.source.text)), []
        stops = [*(later.start for later in headings[1:]), len(self.source.text)]
        for (kind, start, name, end), stop in zip(headings, stops, strict=False):
            if kind != SECTION:
                place, whole = self.source.span(*name), self.source.span(start, stop)
                members = tuple(self._members(kind, place.end, stop))
                found.append(Declared(kind, place, whole, members, self.lexer.defines(kind, place.text), end))
        return found

    def _members(self, kind: str, start: int, stop: int) -> Iterator[Declared]:
        if kind not in self.lexer.members:
            return
        matches = re.compile(self.lexer.members[kind], re.MULTILINE).finditer(self.source.text, start, stop)
        named = [(m.lastgroup, self.source.span(*m.span(m.lastgroup))) for m in matches if m.lastgroup]
        for (group, place), end in zip(named, [*(later.start for _, later in named[1:]), stop], strict=False):
            whole = self.source.span(place.start, end) if group in (RULE, "category") else place
            yield Declared(SYMBOL if group == "quoted" else group, place, whole)

    @cached_property
    def links(self) -> list[FileLink]:
        links = []
        for match in re.finditer(self.lexer.links, self.source.text, re.MULTILINE) if self.lexer.links else ():
            path = self.source.folder / match["path"]
            if self.is_native and not isfile(path) and isfile(shipped_grammars() / match["path"]):  # noqa: PTH113
                path = shipped_grammars() / match["path"]
            place, prefix = self.source.span(*match.span("path")), match.groupdict().get("prefix") or ""
            links.append(FileLink(place, path.resolve(), prefix, bool(match["import"])))
        return links

    @property
    def declares_only_machines(self) -> bool:
        return not any(found.kind in FSTL.lexer.models for found in self.declarations)

    def around(self, offset: int) -> Declared | None:
        return next(
            (found for found in reversed(self.declarations) if found.whole.start <= offset <= found.whole.end), None
        )
