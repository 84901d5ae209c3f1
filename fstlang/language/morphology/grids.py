"""A paradigm's cells in a table, as grammars print them: tags head the rows and columns, and a cell is an ending."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from fstlang.base import limits
from fstlang.base.diagnostics import FstlangError, Report, Source, Span, did_you_mean
from fstlang.io.sheets import SheetDialect, read_sheet
from fstlang.io.tables import Schema, Table
from fstlang.language.morphology.nodes import BASE_STEM, Cell
from fstlang.language.rewriting import either, in_a_row
from fstlang.language.syntax import Name, Node, Parameter, Text

GAPS = ("-", "–", "—")
EMPTY = "∅"
_EMPTIES = (EMPTY, "Ø")
_NOTES = re.compile(r"(?i)(?:note|remark|comment|example)s?")
_HINT = "the first row and the first column hold tags, and the other cells endings"

TagsOf = Callable[[str, Span], tuple[str, ...]]


def alternatives(cell: str) -> list[str]:
    """The forms that a cell lists."""
    return ["" if form in _EMPTIES else form for form in filter(None, map(str.strip, re.split("[,;/]", cell)))]


def read_grid(
    source: Source, stems: Collection[str], tags_of: TagsOf, order: Sequence[str], *, has_parent: bool
) -> list[Cell]:
    """The tags in the corner come first. Those of the row and of the column follow in `order`."""
    sheet = read_sheet(source, SheetDialect(), lambda cell: cell.startswith(("+", "<")))
    top = next((row for row in range(len(sheet))[: limits.MAX_TITLE_ROWS + 1] if any(sheet.cells(row)[1:])), None)
    if top is None or top + 1 == len(sheet):
        raise FstlangError("this table is not a grid", source.span(0, 0), _HINT)
    sheet = sheet[top:]
    if notes := [at for at, heading in enumerate(sheet.cells(0)) if at and _NOTES.fullmatch(heading)]:
        kept = [column for at, column in enumerate(sheet.columns) if at not in notes]
        sheet = replace(sheet, columns=kept, widths=[width - sum(at < width for at in notes) for width in sheet.widths])
    if not any(sheet.cells(0)[1:]):
        raise FstlangError("this table is not a grid", source.span(0, 0), _HINT)
    for at in range(len(sheet.columns)):
        Table(Schema({}, "", _HINT), sheet, [], None).check_text(at)
    corner, *headings = sheet.cells(0)
    headings = headings[: max(at for at, heading in enumerate(headings, 1) if heading)]
    shared = tags_of(corner, sheet.place(0, corner)) if corner.startswith(("+", "<")) else ()
    columns = [tags_of(heading, sheet.place(0, heading)) for heading in headings]
    rank = {tag: at for at, tag in enumerate(dict.fromkeys(order))}
    report, cells = Report(), []
    for row in range(1, len(sheet)):
        with report.collecting("malformed row"):
            heading, *endings = sheet.cells(row)
            if sheet.widths[row] <= len(columns) or any(endings[len(columns) :]):
                found = sheet.widths[row] - 1
                message = f"this row has {found} cell{'' if found == 1 else 's'} under {len(columns)} headings"
                raise FstlangError(message, sheet.place(row), f"write {EMPTY} for an empty ending, and - for a gap")
            own = tags_of(heading, sheet.place(row, heading))
            for column, ending in zip(columns, endings, strict=False):
                place = sheet.place(row, ending)
                if has_parent and not ending:
                    hint = f"write {EMPTY} for an empty ending; to inherit a cell, write ="
                    raise FstlangError("cannot tell whether this empty cell is inherited", place, hint)
                if ending == "=" and has_parent:
                    continue
                first, second = sorted([own, column], key=lambda tags: rank.get(tags[0], 0))
                form = None if ending in GAPS else either(place, list(_forms(ending or EMPTY, stems, place)))
                cells.append(Cell(place, Text(place, "".join((*shared, *first, *second))), form))
    report.raise_errors()
    return cells


def _forms(cell: str, stems: Collection[str], place: Span) -> Iterator[Node]:
    """`weak t`, `-t`, `ni-` or `ge- weak -t`. A hyphen only shows on which side of the stem an affix stands."""
    for form in alternatives(cell):
        words = form.split()
        named = next((at for at, word in enumerate(words) if word in stems), None)
        at = len(list(takewhile(lambda word: word.endswith("-"), words))) if named is None else named
        before, after = words[:at], words[at + (named is not None) :]
        if named is None and len(after) > 1:
            otherwise = (
                f"declare it after the grid's name: {{ stem {after[0]} = stem }}; a prefix is written {after[0]}-"
            )
            raise FstlangError(
                f"there is no stem {after[0]}", place.narrowed_to(after[0]), did_you_mean(after[0], stems, otherwise)
            )
        prefix, ending = " ".join(before).removesuffix("-"), " ".join(after).removeprefix("-")
        if "0" in (prefix, ending):
            raise FstlangError("cannot tell whether this 0 is an empty affix", place, f"write {EMPTY} for that")
        stem = BASE_STEM if named is None else words[named]
        prefixes = [Text(place, prefix)] if prefix not in ("", *_EMPTIES) else []
        ending = "" if ending in _EMPTIES else ending
        yield in_a_row(place, [*prefixes, Name(place, stem, Parameter(place, stem)), Text(place, ending)])
