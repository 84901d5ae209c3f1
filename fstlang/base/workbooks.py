"""One sheet of an .xlsx workbook, as a source with a line for each row. calamine reads the cells."""

from __future__ import annotations

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, time, timedelta
from itertools import compress
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from fstlang.base import limits
from fstlang.base.decoding import SheetSource
from fstlang.base.diagnostics import FstlangError, Report, Span, did_you_mean, listed
from fstlang.base.symbols import nfc

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

Cell = tuple[int, int]  # its row and its column, counted from 0

_FAR_CELL = re.compile(rb"""r\s*=\s*["'](?:[A-Za-z]{2}|[A-Za-z]\d{6})""")
_FILLED_CELL = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]+)(\d+)["'][^>/]*+>""")
_FORMULA = re.compile(rb"[<:]f[\s>/]")
# A formula that gave the empty string has an empty value, and the type `str`.
_BARE_FORMULA = re.compile(
    rb"<(?:\w+:)?c(\s[^>]*+)>\s*+<(?:\w+:)?f\b(?:[^>]*/>|[^>]*+>[^<]*+</[\w:]++>)"
    rb"\s*+(<(?:\w+:)?v\s*(?:/>|></[\w:]++>))?\s*+</"
)
_HUGE_COUNT = re.compile(rb"""(?:uniqueCount|count)\s*=\s*["']\d{9}""")
_MAY_HOLD_DATES = re.compile(
    r"(?i)(?<![^\W_])(?:date|time|created|modified|updated|recorded|note|comment|remark)s?(?![^\W_])"
)
_AS_TEXT = "format the column as text and type the cell again"


def read_workbook(name: str, data: bytes, sheet: str | None, cited_at: Span | None) -> SheetSource:
    """With no `sheet`, the first that is not hidden."""
    try:
        from python_calamine import CalamineWorkbook
    except ModuleNotFoundError:
        hint = 'in fstlang\'s folder, run: pip install ".[xlsx]"; or save the sheet as CSV'
        raise FstlangError(f"reading {name} needs python-calamine", cited_at, hint) from None
    with _refusing_damage(name, data, cited_at):
        parts = _parts(name, data, cited_at)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheet = _chosen_sheet(name, book, sheet, cited_at)
        xml = parts[_part_of(sheet, parts)]
        del parts
        _refuse_far_cells(name, xml, cited_at)
        loaded = book.get_sheet_by_name(sheet, load_merged_cells=True)
        rows, merged = loaded.to_python(skip_empty_area=False, preserve_errors=True), loaded.merged_cell_ranges
        uncomputed = list(_formulas_without_values(xml))
    dates: list[Cell] = []
    columns = [_texts(cells, at, dates) for at, cells in enumerate(zip(*rows, strict=True))]
    source = SheetSource(name, columns)
    _check_cells(source, dates, uncomputed, merged)
    return source


@contextmanager
def _refusing_damage(name: str, data: bytes, cited_at: Span | None) -> Iterator[None]:
    from python_calamine import CalamineError

    expected = (CalamineError, zipfile.BadZipFile, zlib.error, ElementTree.ParseError, EOFError, OSError)
    try:
        yield
    except BaseException as error:
        is_panic = type(error).__name__ == "PanicException"  # of Rust's; it cannot be imported
        if not (is_panic or isinstance(error, (*expected, LookupError, ValueError, RuntimeError, OverflowError))):
            raise
        fault, hint = "it is damaged, or no workbook", "open it in a spreadsheet, and save it again as .xlsx"
        if data.startswith(b"\xd0\xcf\x11\xe0"):
            fault, hint = "it has a password, or is an old .xls workbook", "save it as .xlsx, with no password"
        raise FstlangError(f"cannot read {name}: {fault}", cited_at, hint) from None


def _parts(name: str, data: bytes, cited_at: Span | None) -> dict[str, bytes]:
    """Unpacking them here checks their sizes, on which calamine sets no limit."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = [m for m in archive.infolist() if m.filename.lower().endswith((".xml", ".rels"))]
        if sum(member.file_size for member in members) > limits.MAX_WORKBOOK_BYTES:
            message = f"{name} unpacks to more than the limit of {limits.MAX_WORKBOOK_BYTES:,} bytes"
            raise limits.LimitError(message, cited_at, "save the sheet as CSV")
        parts = {}
        for member in members:
            with archive.open(member) as file:
                parts[member.filename.lower().replace("\\", "/")] = file.read(member.file_size + 1)
    if any(_HUGE_COUNT.search(xml, 0, 4096) for path, xml in parts.items() if "sharedstrings" in path):
        raise ValueError("room would be set aside for that many strings")
    return parts


def _chosen_sheet(name: str, book: CalamineWorkbook, wanted: str | None, cited_at: Span | None) -> str:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if wanted is None:
        return min(sheets, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible).name
    names = [sheet.name for sheet in sheets]
    for found in (found for found in names if nfc(found).strip().casefold() == nfc(wanted).strip().casefold()):
        return found
    hint = did_you_mean(wanted, names, f"its sheets are {listed(names)}")
    raise FstlangError(f"{name.removesuffix('#' + wanted)} has no sheet {wanted}", cited_at, hint)


def _part_of(sheet: str, parts: dict[str, bytes]) -> str:
    sheets = ElementTree.fromstring(parts["xl/workbook.xml"]).iterfind("{*}sheets/{*}sheet")
    [link, *_] = (v for s in sheets if s.get("name") == sheet for key, v in s.items() if key.endswith("}id"))
    links = ElementTree.fromstring(parts["xl/_rels/workbook.xml.rels"])
    target = {found.get("Id"): found.get("Target", "") for found in links}[link].lower()
    return target if target.startswith("xl/") else posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")


def _column_number(letters: bytes) -> int:
    """Counted from 1."""
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[::-1][:8]))


def _cell_name(row: int, column: int) -> str:
    letters = ""
    while column >= 0:
        letters, column = chr(ord("A") + column % 26) + letters, column // 26 - 1
    return f"{letters}{row + 1}"


def _refuse_far_cells(name: str, xml: bytes, cited_at: Span | None) -> None:
    """calamine sets room aside for every cell up to the last."""
    cells = _FILLED_CELL.findall(xml) if _FAR_CELL.search(xml) else []
    height = max((int(digits[:12]) for digits in {digits for _, digits in cells}), default=0)
    width = max(map(_column_number, {letters for letters, _ in cells}), default=0)
    if height * width > limits.MAX_WORKBOOK_CELLS:
        last = _cell_name(height - 1, width - 1)
        message = f"{name} reaches to {last}, which is past the limit of {limits.MAX_WORKBOOK_CELLS:,} cells"
        raise limits.LimitError(message, cited_at, "delete any stray cell far from the table, or save the sheet as CSV")


def _formulas_without_values(xml: bytes) -> Iterator[Cell]:
    """calamine gives them as empty cells."""
    for attributes, value in _BARE_FORMULA.findall(xml) if _FORMULA.search(xml) else ():
        if not (value and re.search(rb"""\st=["']str["']""", attributes)):
            place = _FILLED_CELL.search(attributes + b">")
            yield (int(place[2]) - 1, _column_number(place[1]) - 1) if place else (0, 0)


def _texts(cells: Sequence[object], column: int, dates: list[Cell]) -> list[str]:
    """Dates are noted in `dates`, unless the column's heading expects them."""
    kinds = set(map(type, cells))
    if kinds <= {str}:
        return list(map(str, cells))
    if any(issubclass(kind, date | time | timedelta) for kind in kinds):
        top = (cell for cell in cells[: limits.MAX_TITLE_ROWS + 1] if isinstance(cell, str))
        if not any(map(_MAY_HOLD_DATES.search, top)):
            dates += [(row, column) for row, cell in enumerate(cells) if isinstance(cell, date | time | timedelta)]
    if kinds <= {str, float}:  # classes repeat, so each is written once
        return list(map({cell: _text(cell) for cell in set(cells)}.__getitem__, cells))
    return list(map(_text, cells))


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell + 0:.15g}"  # a spreadsheet shows so many digits, and 1.0 as 1
    return str(cell).upper() if isinstance(cell, bool) else str(getattr(cell, "value", cell))


def _check_cells(
    source: SheetSource, dates: list[Cell], uncomputed: list[Cell], merged: list[tuple[Cell, Cell]]
) -> None:
    report, columns = Report(), source.columns
    height = len(columns[0]) if columns else 0

    def place(row: int, column: int) -> Span | str:
        if row >= height:
            return f"{source.name}:{row + 1}"
        line = source.line_span(row)
        return line.narrowed_to(columns[column][row]) if column < len(columns) and columns[column][row] else line

    for cell in dates:
        hint = f"a spreadsheet makes dates of text such as 1-2: {_AS_TEXT}; if it is meant, head the column `date`"
        report.error(f"the cell {_cell_name(*cell)} holds a date or a time", place(*cell), hint, "date in a cell")
    for cell in uncomputed:
        hint = f"open the workbook in a spreadsheet and save it; or, for text that starts with =, {_AS_TEXT}"
        report.error(f"the formula in {_cell_name(*cell)} has no saved value", place(*cell), hint, "bare formula")
    for first, last in merged:
        row, column = first
        filled = list(compress(range(len(columns)), (own[row] for own in columns))) if row < height else []
        is_title = row == last[0] < limits.MAX_TITLE_ROWS and filled == [column] and _is_above_table(columns, row)
        if column in filled and not is_title:
            message = f"the cells {_cell_name(*first)}:{_cell_name(*last)} are merged"
            report.error(message, place(*first), "unmerge them, and give each its own value", "merged cells")
    for at, cells in enumerate(columns) if "\0" in source.text else ():
        for row in (row for row, cell in enumerate(cells) if "\0" in cell):
            report.error(f"the cell {_cell_name(row, at)} holds a NUL character", place(row, at), "remove it")
    report.raise_errors()


def _is_above_table(columns: list[list[str]], row: int) -> bool:
    return all(sum(bool(cells[above]) for cells in columns) < 2 for above in range(row))
