"""Tables of words or n-grams, each with a count."""

import re
from itertools import takewhile
from typing import NamedTuple

from fstlang.base.diagnostics import FstlangError, Report, Source
from fstlang.base.limits import MAX_TITLE_ROWS
from fstlang.io.sheets import SPACE, SheetDialect, read_sheet
from fstlang.io.table_numbers import is_number, read_numbers
from fstlang.io.tables import Schema, Table, read_table
from fstlang.models.ngram.limits import MAX_COUNT

COUNT_HEADING = r".*(?:count|freq|occurrences|prob).*|n|f|p|number|total|times"
COUNTS = Schema(
    {"word": r"word(?: form)?|token|term|form|type|n-?gram", "count": COUNT_HEADING, "note": r"note|rank|id|no\.?"},
    header="word, count",
    hint="a row holds a word, a tab and its count",
    dialect=SheetDialect(";, ", hash_is_text=True),
    has_numbers=True,
)
GRID_HINT = "a grid has words across the top, contexts down the side, and counts in its cells"
_MARGINS = ("Total", "TOTAL", "Sum", "Grand Total", "Σ")  # a last column so headed counts each context
SAMPLED_ROWS = 200


class CountTable(NamedTuple):
    texts: list[str]
    counts: list[float]
    lines: list[int]


def counts_in(table: Table, cells: list[str], report: Report) -> list[float]:
    """Counts or probabilities."""
    return read_numbers(table.body, cells, report, shown="`{}`", least=0, most=MAX_COUNT, hint=table.schema.hint)


def read_counts(source: Source, *, of_words: bool = False) -> CountTable:
    """The words of an n-gram may have a column each; `of_words` allows only one."""
    table, report = read_table(source, COUNTS).without_title(), Report()
    # Between spaces, an n-gram has more cells than its heading.
    is_named = table.headings and (table.body.separator != SPACE or set(table.body.widths) == {len(table.headings)})
    texts, numbers = _named_columns(table, of_words, report) if is_named else _unnamed_columns(table, of_words)
    counts = counts_in(table, numbers, report)
    if table.ends_in_total(counts):
        texts, numbers, counts = texts[:-1], numbers[:-1], counts[:-1]
    for row in () if all(texts) and all(numbers) else range(len(texts)):
        if not (texts[row] and numbers[row]):
            report.error("this row lacks its word or its count", table.body.place(row), COUNTS.hint, "malformed row")
    report.raise_errors()
    if not any(counts):
        raise FstlangError("every count in this table is 0", source.name, COUNTS.hint)
    return CountTable(texts, counts, list(table.body.lines[: len(texts)]))


def read_grid(source: Source) -> CountTable | None:
    """The textbook's square, with contexts down the side and words across the top; or one row of words over one of
    counts. None for a table of another shape."""
    top = source.text.split("\n", SAMPLED_ROWS)[:SAMPLED_ROWS]
    if not any(len(re.findall(r"(?<![^\s;,\"])\d", line)) > 1 for line in top):  # so a long list is read only once
        return None
    sheet, report = read_sheet(source, COUNTS.dialect, COUNTS.role_of), Report()
    titles = takewhile(lambda row: sum(map(bool, sheet.cells(row))) < 2, range(min(len(sheet), MAX_TITLE_ROWS)))
    sheet = sheet[len(list(titles)) :]
    if len(sheet) < 2 or len(sheet.columns) < 3:
        return None
    words, contexts, columns = sheet.cells(0), sheet.columns[0][1:], [column[1:] for column in sheet.columns]
    if len(sheet) == 2 and all(words) and not any(map(is_number, words)) and all(map(is_number, sheet.cells(1))):
        contexts = [""]
    else:
        has_corner = not words[0] or not set(words[1:]).isdisjoint(contexts)
        if sheet.widths[0] == len(words) - 1 and words[0]:  # the empty corner was left out
            words, has_corner = ["", *words[:-1]], not set(words).isdisjoint(contexts)
        words, columns = words[1:], columns[1:]
        cells = [cell for column in columns for cell in column[:SAMPLED_ROWS] if cell]
        if not has_corner or all(map(is_number, filter(None, words))) or not _are_numbers([*cells, ""]):
            return None
        if not all(contexts):
            report.error("this row lacks its context", sheet.place(1 + contexts.index("")), GRID_HINT)
    rows = len(contexts) - (contexts[-1] in _MARGINS and contexts[-1] not in words[:-1])
    grid, body = CountTable([], [], []), sheet[1 : 1 + rows]
    for at, (word, column) in enumerate(zip(words, columns, strict=True)):
        if word in words[:at] if word else any(column):
            report.error(f"{word} heads two columns" if word else "a column lacks its word", sheet.place(0), GRID_HINT)
        elif word:
            is_margin = at == len(words) - 1 and word in _MARGINS and word not in contexts[:rows] and contexts[0]
            grid.texts.extend(context if is_margin else f"{context} {word}".lstrip() for context in contexts[:rows])
            numbers = [cell or "0" for cell in column[:rows]]
            grid.counts.extend(
                read_numbers(body, numbers, report, shown="`{}`", least=0, most=MAX_COUNT, hint=GRID_HINT)
            )
            grid.lines.extend(body.lines)
    report.raise_errors()
    return grid


def _named_columns(table: Table, of_words: bool, report: Report) -> tuple[list[str], list[str]]:
    table.refuse_cells_in(table.beyond_header(), report)
    count, parts = table.find("count"), table.unknown_columns()
    if table.find("word") is not None or count is None or of_words or not parts:
        word, count = table.positions("word", "count")
        return table.column(word), table.column(count)
    for at in parts:
        if _are_numbers(table.body.columns[at]):
            raise table.header_error(f"cannot tell what the column {table.headings[at]} holds", table.headings[at])
    return [" ".join(filter(None, words)) for words in zip(*map(table.column, parts), strict=True)], table.column(count)


def _unnamed_columns(table: Table, of_words: bool) -> tuple[list[str], list[str]]:
    """The count is a row's last cell, or its first, as `uniq -c` writes it."""
    body, hint = table.body, f"name the columns in a first row, as in: {COUNTS.header}; the others are passed over"
    columns = list(map(table.column, table.filled_columns()))
    rows = (list(filter(None, body.cells(row))) for row in range(0, len(body), len(body) // SAMPLED_ROWS + 1))
    sample = [cells for cells in rows if len(cells) > 1]
    is_first = sum(is_number(cells[0]) - is_number(cells[-1]) for cells in sample) > 0
    if not is_first:
        sample = [cells[::-1] for cells in sample]
    if any(_are_numbers([cells[at] for cells in sample]) for at in (1, -1)):
        raise FstlangError("cannot tell which column holds the counts: several hold numbers", body.place(0), hint)
    if len(columns) == 2:
        return columns[is_first], columns[not is_first]
    filled = [list(filter(None, cells)) for cells in zip(*columns, strict=True)]
    wide = [row for row, cells in enumerate(filled) if len(cells) > 2] if of_words else []
    if wide and (body.separator != SPACE or 2 * len(wide) > len(filled)):
        raise FstlangError("cannot tell which column holds the words", body.place(wide[0]), hint)
    numbers = [cells.pop(0 if is_first else -1) if len(cells) > 1 else "" for cells in filled]
    return list(map(" ".join, filled)), numbers


def _are_numbers(cells: list[str]) -> bool:
    """Whether nine in ten are, since ranks or shares may have gaps. The last cell may be a total, and is ignored."""
    cells = cells[:-1] or cells
    return 10 * sum(is_number(cell.rstrip("% ")) for cell in cells) >= 9 * len(cells) > 0
