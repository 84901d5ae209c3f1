"""Draw the ratios of docs/benchmarks.md as a bar chart, so that the picture never says anything else than the page.

Usage: python -m benchmarks.plot
"""

import re
from collections.abc import Iterator
from html import escape
from math import log10
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"
ROW, PARITY, DECADE = 18, 490, 80


def ratios(page: str) -> Iterator[tuple[str, float]]:
    """Only from columns headed as ratios: other multiples on the page are costs."""
    for table in re.findall(r"(?:^\|.*\n)+", page, re.MULTILINE):
        header, *rows = (
            [cell.strip().replace("`", "") for cell in line.split("|")[1:-1]] for line in table.splitlines()
        )
        for cells in rows:
            for heading, cell in zip(header, cells, strict=False):
                if heading.lower().startswith("ratio") and re.fullmatch(r"[\d,.]+×", cell):
                    yield cells[0], float(cell[:-1].replace(",", ""))


def chart(rows: list[tuple[str, float]]) -> str:
    height = ROW * (len(rows) + 2)
    shapes = [f'<text x="{PARITY}" y="{ROW - 4}">times faster than the peer, on a logarithmic scale</text>']
    for at, (job, ratio) in enumerate(rows, 1):
        end, top = PARITY + DECADE * log10(ratio), ROW * at + 4
        colour = "#1c7ed6" if ratio >= 1 else "#d9480f"
        shapes += [
            f'<text x="{PARITY - 125}" y="{top + 11}" text-anchor="end">{escape(job)}</text>',
            f'<rect x="{min(PARITY, end):.0f}" y="{top}" width="{abs(end - PARITY):.0f}" height="13" fill="{colour}"/>',
            f'<text x="{max(PARITY, end) + 5:.0f}" y="{top + 11}">{ratio:,g}×</text>',
        ]
    shapes.append(f'<path d="M{PARITY} {ROW}V{height - 10}" stroke="#1f2933"/>')
    size = f'width="880" height="{height}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12" fill="#1f2933">'
    return "\n".join([opening, f'<rect {size} fill="white"/>', *shapes, "</svg>", ""])


if __name__ == "__main__":
    found = list(ratios((DOCS / "benchmarks.md").read_text(encoding="utf-8")))
    (DOCS / "pictures" / "ratios.svg").write_text(chart(found), encoding="utf-8")
