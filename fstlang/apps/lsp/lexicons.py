"""The entries of the lexicons that a file declares, read without compiling it."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from fstlang.base.diagnostics import Report, Source, Span
from fstlang.base.files import Files
from fstlang.editing.attributes import values_of
from fstlang.editing.outline import Declared, Outline
from fstlang.language.morphology.data import read_data
from fstlang.language.parser import parse_fstl
from fstlang.language.syntax import Entries

ATTRIBUTE = "attribute"
MOST_SHOWN = 12


class Lexicon(NamedTuple):
    declared: Declared
    entries: Entries


def lexicons_of(outlines: Iterable[Outline], encoding: str, typing_in: Span | None = None) -> Iterator[Lexicon]:
    """Each is parsed alone, and without the entry that is being typed, since the rest may be half written."""
    for outline in (outline for outline in outlines if outline.is_native):
        for declared in (found for found in outline.declarations if found.kind == "lexicon"):
            start, end = declared.whole.start, declared.end or declared.whole.end
            text = outline.source.text[start:end]
            if typing_in and typing_in.source is outline.source and start < typing_in.start < end:
                text = text[: typing_in.start - start] + (text[typing_in.end - start :] or "}")
            stamps = tuple(_stamp(link.path) for link in outline.links if start <= link.place.start < end)
            if entries := _read(outline.source.name, text, encoding, stamps):
                yield Lexicon(declared, entries)


def _stamp(path: Path) -> int:
    try:
        return path.stat().st_mtime_ns
    except (OSError, ValueError):
        return 0


@lru_cache(64)
def _read(file: str, text: str, encoding: str, _stamps: tuple[int, ...]) -> Entries | None:
    for definition in parse_fstl(Source(file, text + "\n"), Report(), {}).definitions:
        read_data(definition, Files(encoding), Report())
        return definition.body if isinstance(definition.body, Entries) else None
    return None


def declaration_of(attribute: str, lexicons: Iterable[Lexicon]) -> Declared | None:
    """Where a lexicon's text first names it, or else its table's heading."""
    words = re.escape(attribute).replace("_", r"[^\w\t\n]*_?")
    name = re.compile(rf"(?i)(?<!\w){words}(?!\w)")
    for declared, entries in (lexicon for lexicon in lexicons if attribute in lexicon.entries.attributes):
        own, table = declared.whole.source, entries.span.source
        after = own.text.find("{" if table.name != own.name else "[", declared.place.end, declared.end)
        found = name.search(own.text, after, declared.end or declared.whole.end) if after >= 0 else None
        source, found = (own, found) if found or table.name == own.name else (table, name.search(table.text))
        if found:
            return Declared(ATTRIBUTE, place := source.span(*found.span()), place)
    return None


def summary(attribute: str, value: str, lexicons: list[Entries]) -> list[str]:
    """The values of an attribute; or the entries that have one of them."""
    counts = values_of(attribute, lexicons)
    if not value:
        lines = [f"{attribute} = {found}: {count:,}" for found, count in counts.most_common(MOST_SHOWN)]
        return lines + [f"and {len(counts) - MOST_SHOWN:,} more values"] * (len(counts) > MOST_SHOWN)
    rows = (pair for it in lexicons for pair in zip(it.uppers, it.attributes.get(attribute, ()), strict=False))
    some = [lemma for lemma, own in rows if own == value][:MOST_SHOWN]
    return [f"{attribute} = {value}: {counts[value]:,}", ", ".join(some + ["…"] * (counts[value] > len(some)))]
