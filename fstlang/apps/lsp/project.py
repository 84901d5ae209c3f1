"""The files that the editor works on, and which of them make a grammar together."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from fstlang.base.diagnostics import FstlangError, Source
from fstlang.base.files import Files
from fstlang.editing.outline import Outline, notation_of, served_notations

Stages = tuple[Path, ...]  # sources that are applied in order, as on the command line

MOST_NEIGHBOURS = 200  # files of one folder that are searched for an import


class Project:
    def __init__(self, encoding: str) -> None:
        self.encoding = encoding
        self.configured: list[Stages] = []
        self.open: dict[Path, Source] = {}
        self._saved: dict[Path, tuple[int, Source]] = {}
        self._outlines: dict[Path, Outline] = {}

    def edit(self, path: Path, text: str) -> None:
        # The mark keeps its width, so that columns stay the editor's.
        self.open[path] = Source(
            str(path), text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", " ", text.startswith("\ufeff"))
        )

    def source(self, path: Path) -> Source | None:
        if path in self.open:
            return self.open[path]
        with suppress(FstlangError, OSError, ValueError):
            stamp = path.stat().st_mtime_ns
            if path.is_file() and (path not in self._saved or self._saved[path][0] != stamp):
                self._saved[path] = stamp, Files(self.encoding).read(path)
            return self._saved[path][1] if path in self._saved else None
        return None

    def outline(self, path: Path) -> Outline | None:
        if not ((notation := notation_of(path)) and (source := self.source(path))):
            return None
        if path not in self._outlines or self._outlines[path].source is not source:
            self._outlines[path] = Outline(source, notation)
        return self._outlines[path]

    def outlines_of(self, paths: Sequence[Path]) -> Iterator[Outline]:
        """Of these files and all that they import, the nearest first."""
        pending = list(dict.fromkeys(paths))
        for path in pending:
            if outline := self.outline(path):
                yield outline
                pending += [link.path for link in outline.links if link.is_import and link.path not in pending]

    def grammar_of(self, path: Path) -> Stages:
        """A part is compiled within its whole: only there can a rule be seen to apply, or a whole word be shown."""
        parts = [path]
        while True:
            if configured := next((grammar for grammar in self.configured if parts[-1] in grammar), None):
                return configured
            if not (importer := next((found for found in self._importers(parts[-1]) if found not in parts), None)):
                return self._with_its_other_half(parts[-1])
            parts.append(importer)

    def _importers(self, path: Path) -> Iterator[Path]:
        """Passes over those that train a model, which would be trained again at each keystroke."""
        for folder in (path.parent.parent, path.parent):
            try:
                listed = {*folder.iterdir(), *(other for other in self.open if other.parent == folder)}
            except OSError:
                continue
            # english/nouns.fstl belongs to english.fstl, whoever else borrows it.
            in_order = sorted(listed, key=lambda other: (other.stem != path.parent.name, other))
            can_import = (
                other for other in in_order if (found := notation_of(other)) and found.lexer and found.lexer.links
            )
            for other in islice(can_import, MOST_NEIGHBOURS):
                outline = self.outline(other)
                if outline and any(link.path == path for link in outline.links) and outline.declares_only_machines:
                    yield other

    def _with_its_other_half(self, path: Path) -> Stages:
        """x.lexc or x.lexd goes with x.twol."""
        halves = []
        for stage in ("lexicon", "rules"):
            endings = [ending for found in served_notations() if found.stage == stage for ending in found.endings]
            others = (path.with_suffix(ending) for ending in endings)
            halves.append(path if path.suffix.lower() in endings else next(filter(self.source, others), None))
        lexicon, rules = halves
        return (lexicon, rules) if lexicon and rules and path in halves else (path,)
