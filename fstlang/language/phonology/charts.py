"""A feature chart: a row for each segment and a column for each feature, as PanPhon, Hayes and PHOIBLE have them."""

import re
from collections import Counter
from collections.abc import Collection

from fstlang.base import limits
from fstlang.base.diagnostics import FstlangError, Report, Source
from fstlang.io.sheets import Sheet, SheetDialect, read_sheet
from fstlang.io.tables import Schema, Table, skeleton, without_later_headers
from fstlang.language.phonology.features import MINUS, PLUS, SIGNS, UNSPECIFIED, feature_key
from fstlang.language.syntax import Chart, Feature

CHART = Schema(
    {
        "segment": "(?:segment|phoneme|phone|symbol|sound|letter|grapheme)s?|ipa",
        # PHOIBLE's inventories say where each row is from.
        "note": r"(?:note|remark|comment|description|example|source|allophone)s?|name|id|no\.?|#"
        "|(?:inventory|glyph) ?id|glottocode|iso ?6393|language ?name|specific ?dialect|marginal|segment ?class",
    },
    header="segment, voice, nasal, place",
    hint="a row holds a segment, and for each feature +, -, 0 or a value",
    dialect=SheetDialect(usual_in_cells=","),
)
_CELLS = SIGNS | dict.fromkeys(["", "NA", "N/A"], UNSPECIFIED)
# A contour such as +,- is a value of its own, and so is ±.
_OF_A_BINARY_FEATURE = re.compile(r"[-+0](?: *[,/|] *[-+0])*|±")


def read_chart(source: Source, chart: Chart, only: Collection[str], report: Report) -> None:
    """Fills the chart: with the segments in `only`, if it names any."""
    table = _under_header(read_sheet(source, CHART.dialect, SIGNS.__contains__))
    own = _segment_column(table)
    columns = [at for at in table.unknown_columns() if at != own]
    if not columns or not table.body:
        raise FstlangError("this table is not a feature chart", source.span(0, 0), CHART.hint)
    faults = Report()
    _check_rows(table, own, max(columns), faults)
    faults.raise_errors()
    segments = table.column(own)
    rows: dict[str, int] = {}
    for row, segment in enumerate(segments):
        if not only or segment in only:
            rows.setdefault(segment, row)
    doubts = _note_second_rows(table, segments, rows, report)
    chart.segments = list(rows)
    for at in columns:
        if (key := feature_key(name := table.headings[at])) in chart.features:
            raise table.header_error(f"two columns are headed {name}", name, "remove or rename one")
        values = _values(table, at, segments, faults)
        chart.features[key] = Feature(name, dict(zip(rows, map(values.__getitem__, rows.values()), strict=True)))
        chart.features[key].in_doubt = {segments[row]: table.body.place(row) for row in doubts.get(at, ())}
    faults.raise_errors()


def _under_header(sheet: Sheet) -> Table:
    """The header is the fullest of the rows above the first value. Its corner may be empty."""
    sizes = []
    for row in range(min(len(sheet), limits.MAX_TITLE_ROWS + 1)):
        if any(cell in SIGNS for cell in sheet.cells(row)):
            break
        sizes.append(sum(map(bool, sheet.cells(row)[1:])))
    if not any(sizes):
        place = sheet.place(0) if sheet else sheet.source.span(0, 0)
        raise FstlangError("this chart has no header", place, f"name the columns, as in: {CHART.header}")
    top = sizes.index(max(sizes))
    return without_later_headers(Table(CHART, sheet[top + 1 :], sheet.cells(top), sheet.place(top)))


def _segment_column(table: Table) -> int:
    if (named := table.find("segment")) is not None:
        return named
    columns = table.body.columns
    return next((at for at in table.filled_columns() if not all(map(str.isdecimal, columns[at]))), 0)


def _check_rows(table: Table, own: int, last: int, report: Report) -> None:
    body = table.body
    for row, (segment, width) in enumerate(zip(body.columns[own], body.widths, strict=True)):
        if not segment:
            report.error("this row has no segment", body.place(row), CHART.hint, "malformed row")
        elif width <= last:
            message = f"the row of {segment} has {width} cells under {last + 1} headings"
            report.error(message, body.place(row), "write 0 where a feature does not apply", "malformed row")
    table.refuse_cells_in([at for at, heading in enumerate(table.headings) if at > own and not heading], report)


def _note_second_rows(table: Table, segments: list[str], rows: dict[str, int], report: Report) -> dict[int, list[int]]:
    """For each column, the later rows that disagree with their segment's first. PanPhon's own chart has such rows."""
    body, doubts = table.body, dict[int, list[int]]()
    columns = [(at, body.columns[at]) for at in table.unknown_columns()]
    for row, segment in enumerate(segments):
        if (first := rows.get(segment, row)) == row:
            continue
        differing = [at for at, cells in columns if cells[row] != cells[first]]
        for at in differing:
            doubts.setdefault(at, []).append(row)
        if differing:
            message = f"{segment} has a second row, with another value of {table.headings[differing[0]]}"
            hint = f"the first, in row {body.place(first).line}, is used"
            report.warn(message, body.place(row, segment), hint, "segment given twice")
    return doubts


def _values(table: Table, at: int, segments: list[str], report: Report) -> list[str]:
    cells, name = table.column(at), table.headings[at]
    meant = {cell: _CELLS.get(cell, cell) for cell in set(cells)}
    words = {cell for cell, value in meant.items() if not _OF_A_BINARY_FEATURE.fullmatch(value)}
    if words and PLUS in meant:
        for row in (row for row, cell in enumerate(cells) if cell in words):
            message = f"{segments[row]} has {cells[row]} for {name}, which is + or - in other rows"
            report.error(message, table.body.place(row, cells[row]), "write +, - or 0", "malformed row")
    elif words:  # among values, a dash says that none applies
        meant = {cell: UNSPECIFIED if value == MINUS else value for cell, value in meant.items()}
        usual: dict[str, str] = {}
        for cell, _ in Counter(cells).most_common():
            if cell in words and (other := usual.setdefault(skeleton(cell), cell)) != cell:
                place = table.body.place(cells.index(cell), cell)
                report.error(
                    f"cannot tell whether {cell} and {other} are one value of {name}", place, "spell them alike"
                )
    return list(map(meant.__getitem__, cells))
