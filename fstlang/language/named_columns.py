"""A table with headings of its own, whose columns the grammar names: `{ form = Headword  class = Inflection }`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from fstlang.base import limits
from fstlang.base.diagnostics import FstlangError, Source, did_you_mean, listed
from fstlang.io.sheets import Sheet, read_sheet
from fstlang.io.table_numbers import as_whole_numbers
from fstlang.io.tables import Schema, Table, without_later_headers
from fstlang.language.conditions import attribute_name
from fstlang.language.syntax import Column


def with_columns(source: Source, schema: Schema, columns: Sequence[Column]) -> Table:
    """The table with the named columns before its own. A row in which a pattern matches twice is there twice."""
    names = [name for column in columns for name in column.names]
    for column in (c for at, c in enumerate(columns) if any(set(c.names) & set(other.names) for other in columns[:at])):
        raise FstlangError("this attribute is named twice", column.span, "keep one")
    wanted = {attribute_name(column.heading) for column in columns}
    sheet = read_sheet(source, schema.dialect, lambda cell: attribute_name(cell) in wanted or schema.role_of(cell))
    table = _under_header(sheet, schema, columns)
    headings = list(map(attribute_name, table.headings))
    cells = [table.column(headings.index(attribute_name(column.heading))) for column in columns]
    body = table.body
    if any(column.pattern for column in columns):
        matches = [
            _matches(column, as_whole_numbers(own) if column.pattern else own)
            for column, own in zip(columns, cells, strict=True)
        ]
        body, cells = _one_row_for_each(body, matches, len(names))
    return replace(table, body=replace(body, columns=[*cells, *body.columns]), headings=[*names, *table.headings])


def _under_header(sheet: Sheet, schema: Schema, columns: Sequence[Column]) -> Table:
    top = [list(map(attribute_name, sheet.cells(row))) for row in range(min(len(sheet), limits.MAX_TITLE_ROWS + 1))]
    wanted = [attribute_name(column.heading) for column in columns]
    row = max(range(len(top)), key=lambda row: (sum(map(top[row].__contains__, wanted)), all(top[row])), default=None)
    found = list(filter(None, sheet.cells(row))) if row is not None else []
    for column, heading in zip(columns, wanted, strict=True):
        if row is None or top[row].count(heading) != 1:
            fault = "two columns" if row is not None and heading in top[row] else "no column"
            hint = did_you_mean(column.heading, found, f"its first row has {listed(found)}")
            raise FstlangError(f"{sheet.source.name} has {fault} {column.heading}", column.span, hint)
    assert row is not None
    return without_later_headers(Table(schema, sheet[row + 1 :], sheet.cells(row), sheet.place(row)))


def _matches(column: Column, cells: list[str]) -> list[list[tuple[str, ...]]]:
    if not column.pattern:
        return [[(cell,)] for cell in cells]
    pattern, nothing = re.compile(column.pattern), [("",) * len(column.names)]
    found = {cell: [m.groups("") or (m[0],) for m in pattern.finditer(cell) if m[0]] or nothing for cell in set(cells)}
    return list(map(found.__getitem__, cells))


def _one_row_for_each(
    body: Sheet, matches: list[list[list[tuple[str, ...]]]], width: int
) -> tuple[Sheet, list[list[str]]]:
    rows, values = [], []
    for row, choices in enumerate(zip(*matches, strict=True)):
        for chosen in product(*choices):
            rows.append(row)
            values.append(sum(chosen, ()))
            if len(rows) > limits.MAX_TABLE_CELLS // width:
                raise limits.LimitError(
                    f"the matches make more than the limit of {limits.MAX_TABLE_CELLS:,} cells", body.place(row)
                )
    return body.taking(rows), [[own[at] for own in values] for at in range(width)]
