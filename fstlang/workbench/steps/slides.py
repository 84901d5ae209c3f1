"""A construction as one picture: its steps from top to bottom, each with its table and its machine."""

import json
import re
from textwrap import wrap

import pydot

from fstlang.base import limits
from fstlang.workbench.drawing import pictures
from fstlang.workbench.steps.automaton import Rows
from fstlang.workbench.steps.construction import Construction

LINE_LENGTH = 90
GAP = 8  # points
KEYS = "pos", "lp"  # of a node or an arrow, and of an arrow's label
POINT = re.compile(r"(-?\d[\d.e+-]*),(-?\d[\d.e+-]*)")


def construction_picture(construction: Construction) -> pydot.Dot:
    steps = dict(enumerate(construction.steps, construction.first))
    size = sum(len(s.rows) + (len(s.drawing.machine.arrows) if s.drawing else 0) for s in steps.values())
    if size > limits.MAX_DRAWN_STEP_PARTS:
        hint = "draw one step, with --step N" if len(steps) > 1 else "print it as a table"
        raise limits.too_large("arrows and rows in one picture", limits.MAX_DRAWN_STEP_PARTS, hint)
    column = _Column()
    for number, step in steps.items():
        column.add(_label(f'<font point-size="16"><b>{_lines(f"{number}. {step.title}")}</b></font>'))
        if step.text:
            column.add(_label(_lines(step.text)))
        if step.rows:
            column.add(_label(_table(step.rows)))
        if step.drawing:
            column.add(step.drawing.picture())
        column.bottom -= 3 * GAP
    # The playground opens at what has a class, and here it is to open at the top.
    for part in (*column.picture.get_nodes(), *column.picture.get_edges()):
        part.get_attributes().pop("class", None)
    return column.picture


class _Column:
    """Each part is laid out by itself and then moved, since Graphviz loses labels when it packs graphs."""

    def __init__(self) -> None:
        self.picture = pictures.new_picture(layout="nop2")
        self.bottom = 0.0
        self.parts = 0

    def add(self, part: pydot.Dot) -> None:
        layout = json.loads(pictures.render(part, "json0"))
        self.bottom -= float(layout["bb"].split(",")[3]) + GAP
        self.parts += 1

        def places(thing: dict[str, str]) -> dict[str, str]:
            moved = (
                POINT.sub(lambda at: f"{at[1]},{float(at[2]) + self.bottom:.2f}", thing.get(key, "")) for key in KEYS
            )
            return {key: f'"{place}"' for key, place in zip(KEYS, moved, strict=True) if place}

        names = [node["name"] for node in layout["objects"]]
        for name, node in zip(names, layout["objects"], strict=True):
            look = part.get_node(name)[0].get_attributes() | places(node)
            self.picture.add_node(pydot.Node(f"p{self.parts}{name}", None, **look))
        for edge in layout.get("edges", ()):
            ends = names[edge["tail"]], names[edge["head"]]
            look = part.get_edge(*ends)[0].get_attributes() | places(edge)
            self.picture.add_edge(pydot.Edge(f"p{self.parts}{ends[0]}", f"p{self.parts}{ends[1]}", None, **look))


def _label(markup: str) -> pydot.Dot:
    picture = pictures.new_picture()
    picture.add_node(pydot.Node("text", shape="plain", fontsize="13", label=f"<{markup}>"))
    return picture


def _lines(text: str) -> str:
    pieces = [piece for line in text.splitlines() for piece in wrap(line, LINE_LENGTH, break_on_hyphens=False)]
    return "".join(f'{pictures.markup(piece)}<br align="left"/>' for piece in pieces) or " "


def _table(rows: Rows) -> str:
    def row(cells: list[str], look: str = "") -> str:
        return "<tr>" + "".join(f'<td align="left"{look}>{_lines(cell)}</td>' for cell in cells) + "</tr>"

    look = f'border="0" cellborder="1" cellspacing="0" cellpadding="4" color={pictures.FAINT}'
    return f"<table {look}>{row(rows[0], f' bgcolor={pictures.PAPER}')}{''.join(map(row, rows[1:]))}</table>"
