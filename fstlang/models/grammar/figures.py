"""Laying out trees, dependencies and charts, for the terminal and as pictures.

Subtrees stand side by side, with their parent centred above them. That takes one pass over the tree.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from itertools import accumulate, pairwise
from math import atan2, cos, sin
from typing import NamedTuple

from fstlang.base.bidi import with_directions
from fstlang.base.diagnostics import display_width, printable

LETTER, LINE, LEVEL, MARGIN, FONT_SIZE = 9.5, 18, 40, 14, 14
ARC_LEVEL, ARROW, INSET = 30, 4, 5
COLOURS = {
    "label": "#1f2933",
    "word": "#d9480f",
    "faint": "#9aa5b1",
    "filled": "#eef4fb",
    "blank": "#ffffff",
    "lit": "#fff1e6",
}
MOST_IN_A_CELL = 8

Extent = tuple[int, int]  # the words from one up to another, counted from 0
Cells = Mapping[Extent, Sequence[str]]


class ChartEntry(NamedTuple):
    text: str
    is_lit: bool = False
    goals: tuple[Extent, ...] = ()  # the cells that its arrows lead to


@dataclass
class Figure:
    """In points from the top left. Texts are placed by their middle, and the last field names a colour."""

    width: float
    height: float
    boxes: list[tuple[float, float, float, float, str]] = field(default_factory=list)
    lines: list[tuple[float, float, float, float]] = field(default_factory=list)
    texts: list[tuple[float, float, str, str]] = field(default_factory=list)
    arrows: list[tuple[float, float, float, float]] = field(default_factory=list)  # in the colour of words

    def strokes(self) -> Iterator[tuple[float, float, float, float, str]]:
        """The lines, and each arrow as three more."""
        yield from ((*line, "faint") for line in self.lines)
        for x, y, u, v in self.arrows:
            back = atan2(y - v, x - u)
            barbs = [(u + 2 * ARROW * cos(back + turn), v + 2 * ARROW * sin(back + turn)) for turn in (-0.4, 0.4)]
            yield from ((*start, u, v, "word") for start in [(x, y), *barbs])

    def svg(self) -> str:
        width, height = self.width + 2 * MARGIN, self.height + 2 * MARGIN
        parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}" height="{height:g}" '
            f'viewBox="{-MARGIN} {-MARGIN} {width:g} {height:g}" font-family="Helvetica,Arial,sans-serif" '
            f'font-size="{FONT_SIZE}" text-anchor="middle">',
            f'<rect x="{-MARGIN}" y="{-MARGIN}" width="{width:g}" height="{height:g}" fill="{COLOURS["blank"]}"/>',
        ]
        stroke = f'stroke="{COLOURS["faint"]}"'
        for x, y, wide, high, fill in self.boxes:
            size = f'width="{wide:g}" height="{high:g}"'
            parts.append(f'<rect x="{x:g}" y="{y:g}" {size} fill="{COLOURS[fill]}" {stroke}/>')
        for x, y, u, v, colour in self.strokes():
            parts.append(f'<line x1="{x:g}" y1="{y:g}" x2="{u:g}" y2="{v:g}" stroke="{COLOURS[colour]}"/>')
        for x, y, text, colour in self.texts:
            shown = escape(with_directions(printable(text)))
            parts.append(f'<text x="{x:g}" y="{y + 5:g}" fill="{COLOURS[colour]}">{shown}</text>')
        return "\n".join([*parts, "</svg>\n"])


class TreeLayout(NamedTuple):
    text: str
    width: int
    middle: int
    below: list[tuple[int, TreeLayout]]  # each with its distance from this one's left edge; a word has none


def word_layout(word: str) -> TreeLayout:
    width = max(display_width(printable(word)), 1)
    return TreeLayout(printable(word), width, width // 2, [])


def branch_layout(label: str, children: list[TreeLayout]) -> TreeLayout:
    children, own = children or [word_layout("ε")], display_width(text := printable(label))
    *lefts, total = accumulate((child.width + 2 for child in children), initial=0)
    middle = (children[0].middle + lefts[-1] + children[-1].middle) // 2
    shift = max(own // 2 - middle, 0)
    below = [(left + shift, child) for left, child in zip(lefts, children, strict=True)]
    return TreeLayout(text, max(total - 2, middle + own - own // 2) + shift, middle + shift, below)


def _levels(root: TreeLayout) -> list[list[tuple[int, TreeLayout]]]:
    levels = [[(0, root)]]
    while below := [(left + offset, child) for left, node in levels[-1] for offset, child in node.below]:
        levels.append(below)
    return levels


def _row(pieces: list[tuple[int, str]]) -> str:
    row, column = [], 0
    for start, text in pieces:
        row.append(" " * (start - column) + text)
        column = start + display_width(text)
    return "".join(row)


def _fork(left: int, node: TreeLayout) -> tuple[int, str]:
    columns = [offset + child.middle for offset, child in node.below]
    if len(columns) == 1:
        return left + columns[0], "│"
    signs = dict.fromkeys(columns, "┬") | {columns[0]: "┌", columns[-1]: "┐"}
    signs[node.middle] = "┼" if node.middle in signs else "┴"
    return left + columns[0], "".join(signs.get(column, "─") for column in range(columns[0], columns[-1] + 1))


def _outline(root: TreeLayout) -> str:
    rows, pending = [], [(root, "", "")]
    while pending:
        node, branch, indent = pending.pop()
        children = [child for _, child in node.below]
        if len(children) == 1 and not children[0].below:
            rows.append(f"{branch}{node.text}  {children[0].text}")
            continue
        rows.append(branch + node.text)
        for at, child in enumerate(reversed(children)):
            pending.append((child, indent + ("├─ " if at else "└─ "), indent + ("│  " if at else "   ")))
    return "\n".join(rows)


def tree_art(root: TreeLayout, width: int | None) -> str:
    if width is not None and root.width > width:
        return _outline(root)
    rows = []
    for level in _levels(root):
        rows.append(_row([(left + node.middle - display_width(node.text) // 2, node.text) for left, node in level]))
        rows.append(_row([_fork(left, node) for left, node in level if node.below]))
    return "\n".join(rows[:-1])


def tree_figure(root: TreeLayout) -> Figure:
    levels = _levels(root)
    figure = Figure((root.width + 1) * LETTER, (len(levels) - 1) * LEVEL + LINE)
    for depth, level in enumerate(levels):
        y = depth * LEVEL + LINE / 2
        for left, node in level:
            x = (left + node.middle + 0.5) * LETTER
            figure.texts.append((x, y, node.text, "label" if node.below else "word"))
            for offset, child in node.below:
                figure.lines.append((x, y + 10, (left + offset + child.middle + 0.5) * LETTER, y + LEVEL - 10))
    return figure


def arcs_figure(words: Sequence[tuple[str, str, int, str]], caption: str = "") -> Figure:
    """Each word has its tag, its head counted from 1 or else 0, and its relation. An arc runs above those inside it."""

    def width(text: str) -> float:
        return display_width(printable(text)) * LETTER

    arcs = sorted((abs(head - 1 - at), at, head - 1) for at, (_, _, head, _) in enumerate(words) if head)
    halves = [max(width(word), width(tag), 2 * LETTER) / 2 + LETTER for word, tag, _, _ in words]
    gaps = [left + right for left, right in pairwise(halves)]
    tops, levels = [0] * len(gaps), {}
    for _, at, head in arcs:
        first, last = sorted((at, head))
        lacking = max(width(words[at][3]) + 3 * LETTER - sum(gaps[first:last]), 0)
        levels[at] = max(tops[first:last]) + 1
        for gap in range(first, last):
            gaps[gap], tops[gap] = gaps[gap] + lacking / (last - first), levels[at]
    xs = list(accumulate(gaps, initial=halves[0])) if words else []
    base = (max(tops, default=0) + 1) * ARC_LEVEL + LINE
    figure = Figure(max(xs[-1] + halves[-1] if words else 0, width(caption)), base + (3.5 if caption else 2) * LINE)
    for at, (word, tag, head, relation) in enumerate(words):
        x, y = xs[at], base - levels[at] * ARC_LEVEL if head else LINE
        # An arc leaves its head off the middle, where the arc to that word comes down.
        source = xs[head - 1] + (ARROW + 3) * (1 if at >= head else -1) if head else x
        if head:
            figure.lines += [(source, base, source, y), (source, y, x, y)]
        figure.lines += [(x, y, x, base), *((x + side, base - 2 * ARROW, x, base) for side in (-ARROW, ARROW))]
        figure.texts += [((source + x) / 2, y - LINE / 2, relation, "label"), (x, base + 0.7 * LINE, word, "word")]
        figure.texts += [(x, base + 1.7 * LINE, tag, "faint")] if tag else []
    figure.texts += [(figure.width / 2, base + 3.2 * LINE, caption, "label")] if caption else []
    return figure


def _triangle(words: Sequence[str], cells: Cells) -> tuple[dict[tuple[int, int], list[str]], list[int], list[int]]:
    """The lines of each cell by row and column, the width of each column and the height of each row."""
    texts = {}
    for row in range(len(words)):
        for column in range(row, len(words)):
            texts[row, column] = [*map(printable, cells.get((row, column + 1), ()))]
    columns = ([_heading(words, c), *(t for row in range(c + 1) for t in texts[row, c])] for c in range(len(words)))
    widths = [max(map(display_width, lines)) for lines in columns]
    return texts, widths, [max(1, *(len(texts[row, c]) for c in range(row, len(words)))) for row in range(len(words))]


def _heading(words: Sequence[str], column: int) -> str:
    return f"{column + 1} {printable(words[column])}"


def _fewer(labels: Sequence[str]) -> Sequence[str]:
    if len(labels) <= MOST_IN_A_CELL:
        return labels
    return [*labels[: MOST_IN_A_CELL - 1], f"+{len(labels) - MOST_IN_A_CELL + 1} more"]


def chart_art(words: Sequence[str], cells: Cells) -> str:
    """The cell in row i and column j holds what spans the words i to j."""
    if not words:
        return " ".join(cells.get((0, 0), ()))
    texts, widths, heights = _triangle(words, {span: _fewer(labels) for span, labels in cells.items()})
    edges = list(accumulate((width + 3 for width in widths), initial=len(str(len(words))) + 1))

    def rule(row: int, signs: str) -> str:
        inner = "".join(signs[min(at, 2)] + "─" * (width + 2) for at, width in enumerate(widths[row:]))
        return " " * edges[row] + inner + signs[3]

    rows = [_row([(edges[column] + 2, _heading(words, column)) for column in range(len(words))]), rule(0, "┌┬┬┐")]
    for row, height in enumerate(heights):
        for line in range(height):
            pieces = [(edges[row] - len(str(row + 1)) - 1, str(row + 1))] if line == 0 else []
            pieces += [(edges[c], "│ " + "".join(texts[row, c][line : line + 1])) for c in range(row, len(words))]
            rows.append(_row([*pieces, (edges[-1], "│")]))
        rows.append(rule(row, "└┼┼┤" if row + 1 < len(words) else "└──┘"))
    return "\n".join(rows)


def chart_figure(words: Sequence[str], cells: Mapping[Extent, Sequence[ChartEntry]], padding: float = 1) -> Figure:
    """`padding` is the room above and below a cell's text together, in lines."""
    texts, widths, heights = _triangle(words, {span: [entry.text for entry in cell] for span, cell in cells.items()})
    # Long lines are mostly narrow signs and spaces.
    xs = list(accumulate(((width + 2 - max(width - 8, 0) / 7) * LETTER for width in widths), initial=3 * LETTER))
    ys = list(accumulate(((height + padding) * LINE for height in heights), initial=1.5 * LINE))
    figure = Figure(xs[-1], ys[-1])
    for at in range(len(words)):
        figure.texts.append(((xs[at] + xs[at + 1]) / 2, LINE / 2, _heading(words, at), "word"))
        figure.texts.append((xs[at] - 1.5 * LETTER, ys[at] + LINE * (1 + padding) / 2, str(at + 1), "faint"))
    for (row, column), lines in texts.items():
        x, y, right, entries = xs[column], ys[row], xs[column + 1], cells.get((row, column + 1), ())
        fill = "lit" if any(entry.is_lit for entry in entries) else "filled" if lines else "blank"
        figure.boxes.append((x, y, right - x, ys[row + 1] - y, fill))
        for at, (text, entry) in enumerate(zip(lines, entries, strict=True), 1):
            middle = y + LINE * (at + (padding - 1) / 2)
            figure.texts.append(((x + right) / 2, middle, text, "word" if entry.is_lit else "label"))
        # A pointer runs along the edges of cells, where it crosses no text.
        for start, end in (goal for entry in entries for goal in entry.goals if goal != (row, column + 1)):
            if start == row < end:
                figure.arrows.append((x + INSET, y + INSET, xs[end] - 3 * INSET, y + INSET))
            elif start < end == column + 1:
                figure.arrows.append((right - INSET, ys[row + 1] - 2 * INSET, right - INSET, ys[start] + 3 * INSET))
            elif start < end:
                figure.arrows.append((x + INSET, ys[row + 1] - INSET, xs[end] - INSET, ys[start] + INSET))
    return figure
