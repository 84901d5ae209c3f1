"""What the word under the cursor names, and what could be written there. None of this waits for the compiler."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from fstlang.apps.lsp.features import offers_in_bundle
from fstlang.apps.lsp.lexicons import ATTRIBUTE, Lexicon, declaration_of, lexicons_of
from fstlang.apps.lsp.project import Project
from fstlang.base.diagnostics import Span
from fstlang.base.symbols import nfc
from fstlang.editing.attributes import Asked, asked_at_the_end, offers_for
from fstlang.editing.outline import Declared, FileLink, Outline
from fstlang.language.conditions import attribute_name
from fstlang.language.fstl_lexer import CELL, FEATURE, STEM
from fstlang.language.lexer import RULE, SYMBOL
from fstlang.language.phonology.features import feature_key
from fstlang.language.tokens import CONDITION_WORDS
from fstlang.loading.models import shipped_names
from fstlang.loading.registry import FSTL

_BEGUN_SYMBOL = re.compile(r'(?:\+|%?[<{]|@)[^\s+<>{}":]*$')
_REST_OF_WORD = re.compile(r'[^\s"|,=!@(){}\[\]]*')
_BEGUN_PATH = re.compile(r'(?:\bimport|\bfrom|\btreebank|\b(?:corpus|frequencies|mistakes)\s*=)\s*"([^"]*)$')


class Proposal(NamedTuple):
    text: str
    kind: str
    typed: int  # how many characters before the cursor it replaces


class Cursor:
    def __init__(self, project: Project, outline: Outline, offset: int, related: Sequence[Outline] = ()) -> None:
        self._known_related = related
        self.project = project
        self.outline = outline
        self.offset = offset
        self.path = Path(outline.source.name)
        self.line = outline.source.line_span(outline.source.span(offset, offset).line_index)
        self.before = outline.source.text[self.line.start : offset]
        self.inside = outline.around(offset)
        self.piece, self.word = self._piece_in(self.line.text)

    def _piece_in(self, text: str) -> tuple[str, Span]:
        column, start = len(self.before), self.line.start
        touched = [m for m in re.finditer(self.outline.lexer.pieces, text) if m.start() <= column <= m.end()]
        if not touched or (touched[0].lastgroup == "comment" and touched[0].start() == column):
            return "", self.outline.source.span(self.offset, self.offset)
        match = next((match for match in touched if match.lastgroup == "name"), touched[-1])
        return match.lastgroup or "other", self.outline.source.span(start + match.start(), start + match.end())

    @property
    def is_in_body(self) -> bool:
        return self.inside is not None and self.offset > self.inside.place.end and not self._is_past(self.inside)

    def _is_past(self, declared: Declared) -> bool:
        """A declaration's span runs on to the next one, over whatever is being typed between them."""
        return declared.end is not None and self.line.start > declared.end and not self.before[:1].isspace()

    @property
    def is_in_entry(self) -> bool:
        """Where a word is only a word, even if some definition has that name."""
        lexer, name = self.outline.lexer, self.word.text if self.piece == "name" else ""
        after = self.line.text[self.word.end - self.line.start :]
        return self._is_in(*lexer.entry_lists) and self.is_in_body and lexer.is_entry(self.before, name, after)

    @property
    def link(self) -> FileLink | None:
        return next((link for link in self.outline.links if link.place.start <= self.offset <= link.place.end), None)

    def target(self) -> Declared | None:
        if self.piece == "comment":
            return None
        if self.inside and self.inside.is_definition:
            for declared in (self.inside, *self.inside.members):
                if declared.kind not in ("state", CELL) and declared.place.start <= self.offset <= declared.place.end:
                    return declared
        if asked := self.attribute:
            return None if asked.attribute else declaration_of(attribute_name(asked.begun), self.lexicons())
        if self.piece == "name" and not self.is_in_entry:
            # A category may have hyphens, which elsewhere subtract.
            long = next(
                (m[0] for m in re.finditer(r"[\w'-]+", self.line.text) if m.start() <= len(self.before) <= m.end()), ""
            )
            names = self.names()
            if found := names.get(nfc(long)) or names.get(nfc(self.word.text)):
                return found
        return self._feature() or self._symbol()

    @property
    def is_on_brackets(self) -> bool:
        return self.outline.is_native and self.piece == "other" and not self.is_in_entry

    def _feature(self) -> Declared | None:
        words = re.finditer(r"(?![α-ω])\w+", self.line.text) if self.is_on_brackets else ()
        key = next((feature_key(word[0]) for word in words if word.start() <= len(self.before) <= word.end()), None)
        members = (m for outline in self._related() for found in outline.declarations for m in found.members)
        return next((m for m in members if key and m.kind == FEATURE and feature_key(nfc(m.name)) == key), None)

    def _symbol(self) -> Declared | None:
        column, text = len(self.before), self.line.text
        fitting = (
            symbol
            for name, symbol in self.symbols().items()
            if len(name) > 1 and text.find(name, max(0, column - len(name) + 1), column + len(name)) >= 0
        )
        return max(fitting, key=lambda symbol: len(symbol.name), default=None)

    def _related(self) -> Sequence[Outline]:
        if not self._known_related:
            self._known_related = list(self.project.outlines_of([self.path, *self.project.grammar_of(self.path)]))
        return self._known_related

    def lexicons(self, *, is_typing: bool = False) -> list[Lexicon]:
        return list(lexicons_of(self._related(), self.project.encoding, self.line if is_typing else None))

    def _asked(self, end: int) -> Asked | None:
        if not (self.outline.is_native and self.inside and self.is_in_body) or self._is_in(*FSTL.lexer.models):
            return None
        return asked_at_the_end(self.outline.source.text[self.inside.whole.start : end])

    @property
    def attribute(self) -> Asked | None:
        """The attribute under the cursor; or the value, with its attribute."""
        rest = _REST_OF_WORD.match(self.outline.source.text, self.offset)
        asked = self._asked(rest.end()) if rest and self.piece != "comment" else None
        return asked if asked and asked.begun else None

    def references(self) -> Iterator[Span]:
        """Every place in the grammar's files from which the cursor would lead to the same declaration."""
        if not (target := self.target()):
            return
        name = self.attribute.begun if self.attribute and target.kind == ATTRIBUTE else target.name
        word = re.compile(r"(?<!\w)" * name[:1].isalnum() + re.escape(name) + r"(?!\w)" * name[-1:].isalnum())
        for outline in self._related():
            for found in word.finditer(outline.source.text):
                other = Cursor(self.project, outline, found.start() + (len(name) > 1), self._related()).target()
                if other and str(other.place) == str(target.place):
                    yield outline.source.span(*found.span())

    def symbols(self) -> dict[str, Declared]:
        declared = (
            found
            for outline in self._related()
            if outline.notation is self.outline.notation
            for found in outline.declarations
        )
        return {member.name: member for found in declared for member in found.members if member.kind == SYMBOL}

    def names(self) -> dict[str, Declared]:
        if self.outline.is_native:
            names = self._imported(self.outline, ())
            flags = (found for found in names.values() if found.kind == "flag")
            names = {nfc(value.name): value for flag in flags for value in flag.members} | names
            members = self.inside.members if self.inside and self.is_in_body else ()
            members = tuple(m for m in members if m.kind != "variable" or self._is_in_rule_of(m))
            members = (*members, *self._inherited_stems(names))
            return names | {nfc(m.name): m for m in reversed(members) if m.kind not in (RULE, SYMBOL, CELL)}
        others = [o for o in self._related() if o.notation is self.outline.notation and o is not self.outline]
        everywhere = [found for outline in (*others, self.outline) for found in outline.declarations]
        # A script may define a name again, and then means the last one before.
        earlier = [found for found in self.outline.declarations if found.whole.end <= self.offset]
        return {nfc(d.name): d for d in (*everywhere, *earlier) if d.is_definition and d.kind not in (RULE, "PATTERNS")}

    def _is_in_rule_of(self, variable: Declared) -> bool:
        """A variable is declared at the end of its rule, and no other rule begins between."""
        start, end = sorted([self.offset, variable.place.start])
        members = self.inside.members if self.inside else ()
        return not any(m.kind == RULE and start < m.place.start < end for m in members)

    def _inherited_stems(self, names: dict[str, Declared]) -> Iterator[Declared]:
        family = [self.inside] if self.inside and self._is_in("paradigm") else []
        for paradigm in family:
            if (parent := names.get(nfc(paradigm.parent))) and parent not in family:
                family.append(parent)
                yield from (member for member in parent.members if member.kind == STEM)

    def _imported(self, outline: Outline, above: tuple[Outline, ...]) -> dict[str, Declared]:
        names: dict[str, Declared] = {}
        for link in outline.links if outline.is_native else ():
            if link.is_import and (other := self.project.outline(link.path)) and other not in (outline, *above):
                prefix = f"{link.prefix}." if link.prefix else ""
                names |= {prefix + name: found for name, found in self._imported(other, (*above, outline)).items()}
        return names | {nfc(d.name): d for d in outline.declarations if outline.lexer.exports(d.kind, d.name)}

    def completions(self) -> list[Proposal]:
        if self.piece == "comment":
            return []
        if self.outline.is_native and (path := _BEGUN_PATH.search(self.before)):
            return self._files(path[1])
        if asked := self._asked(self.offset):
            found = offers_for(asked, [lexicon.entries for lexicon in self.lexicons(is_typing=self.is_in_entry)])
            return [Proposal(text, "value" if asked.attribute else ATTRIBUTE, len(asked.begun)) for text in found]
        if (symbol := _BEGUN_SYMBOL.search(self.before)) and (
            self.piece == "text" or self.is_in_entry or self._is_in("grammar", "LEXICON", "paradigm", "gloss")
        ):
            return [Proposal(name, SYMBOL, len(symbol[0])) for name in self.symbols() if name.startswith(symbol[0][:1])]
        is_expression = self.outline.is_native and not self.is_in_entry and not self._is_in(*FSTL.lexer.models)
        if is_expression and (offers := offers_in_bundle(self.before, self._related(), self.project.encoding)):
            return [Proposal(word, offers[1], offers[2]) for word in offers[0]]
        piece, begun = self._piece_in(self.before)
        typed = len(begun.text)
        if piece in ("text", "other"):
            return []
        begins_line = not self.before[: len(self.before) - typed].strip()
        keywords = [Proposal(keyword, "keyword", typed) for keyword in self.outline.lexer.keywords if begins_line]
        if self.outline.is_native:
            return (
                self._inside_declaration(typed, begins_line=begins_line)
                if self.is_in_body or not begins_line
                else keywords
            )
        if self.is_in_entry and not self.outline.lexer.has_continuations:
            return keywords
        return [*self._named(typed), *keywords]

    def _is_in(self, *kinds: str) -> bool:
        return self.inside is not None and self.inside.kind in kinds

    def _named(self, typed: int) -> list[Proposal]:
        return [Proposal(name, found.kind, typed) for name, found in self.names().items()]

    def _inside_declaration(self, typed: int, *, begins_line: bool) -> list[Proposal]:
        words = FSTL.lexer.declarations[self.inside.kind].words if self.inside else ()
        if self.inside and self._is_in("define", "morphotactics", "paradigm", "rules", "twolevel") and not begins_line:
            words += (*CONDITION_WORDS, *FSTL.lexer.declarations[self.inside.kind].header_words)
        keywords = [Proposal(word, "keyword", typed) for word in words]
        if self.is_in_entry:
            return keywords if begins_line else []
        return [*self._named(typed), *keywords, *(Proposal(name, "function", typed) for name in FSTL.lexer.functions)]

    def _files(self, typed: str) -> list[Proposal]:
        folder, _, begun = typed.rpartition("/")
        try:
            paths = sorted((self.path.parent / folder).iterdir())
        except (OSError, ValueError):
            paths = []
        names = [
            f"{path.name}/" if path.is_dir() else path.name
            for path in paths
            if path.name[0] != "." and path != self.path
        ]
        shipped = [f"{name}.fstl" for name in shipped_names() if "import" in self.before and not folder]
        return [Proposal(name, "file", len(begun)) for name in dict.fromkeys([*names, *shipped])]
