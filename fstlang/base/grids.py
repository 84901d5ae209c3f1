"""The forms of a lemma as tables, and how they are laid out: in columns, in HTML and in LaTeX."""

from collections.abc import Mapping
from typing import NamedTuple

from fstlang.base.columns import aligned
from fstlang.base.host import public
from fstlang.base.markup import html_text, latex_text

GAP, NOT_LISTED = "—", "…"


@public
class Grid(NamedTuple):
    """`cells[row][column]` holds the forms. A list has one column with no heading."""

    title: str
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    cells: tuple[tuple[tuple[str, ...], ...], ...]


@public
class Paradigm(NamedTuple):
    """`forms` are by analysis, in the order of the tables. Unless it `is_complete`, an empty cell may be no gap."""

    lemma: str
    forms: Mapping[str, list[str]]
    grids: tuple[Grid, ...]
    is_complete: bool

    def tables(self) -> list[list[list[str]]]:
        """Each grid as rows of text, with its headings first if it has any."""
        gap, tables = GAP if self.is_complete else NOT_LISTED, []
        for title, rows, columns, cells in self.grids:
            body = [
                [row, *(", ".join(cell) if cell else gap for cell in own)] for row, own in zip(rows, cells, strict=True)
            ]
            tables.append([[title, *columns], *body] if title or any(columns) else body)
        return tables

    def __str__(self) -> str:
        return "\n\n".join(map(aligned, self.tables())) or f"{self.lemma} has no forms"

    def html(self) -> str:
        def row(texts: list[str], *, is_heading: bool) -> str:
            tags = ["th"] + ["th" if is_heading else "td"] * (len(texts) - 1)
            cells = (f'<{tag} dir="auto">{html_text(text)}</{tag}>' for tag, text in zip(tags, texts, strict=True))
            return f"<tr>{''.join(cells)}</tr>\n"

        tables = (
            "".join(row(texts, is_heading=at < len(table) - len(grid.rows)) for at, texts in enumerate(table))
            for grid, table in zip(self.grids, self.tables(), strict=True)
        )
        found = "\n".join(f'<table class="results paradigm">\n{rows}</table>' for rows in tables)
        return found or f"<p>{html_text(str(self))}</p>"

    def _repr_html_(self) -> str:
        return self.html()

    def latex(self) -> str:
        """A `tabular` for each grid."""
        tables = []
        for grid, table in zip(self.grids, self.tables(), strict=True):
            lines = [" & ".join(map(latex_text, row)) + r" \\" for row in table]
            lines[1:1] = [r"\hline"] * (len(table) > len(grid.rows))
            tables.append("\n".join([rf"\begin{{tabular}}{{{'l' * len(table[0])}}}", *lines, r"\end{tabular}"]))
        return "\n\n".join(tables) or latex_text(str(self))
