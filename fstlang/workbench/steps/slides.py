"""A construction as one picture: its steps from top to bottom, each with its table and its machine."""

from textwrap import wrap

import pydot

from fstlang.base import limits
from fstlang.workbench.drawing import pictures
from fstlang.workbench.steps.construction import Construction, Step

LINE_LENGTH = 90


def construction_picture(construction: Construction) -> pydot.Dot:
    steps = dict(enumerate(construction.steps, construction.first))
    size = sum(len(s.rows) + (len(s.drawing.machine.arrows) if s.drawing else 0) for s in steps.values())
    if size > limits.MAX_DRAWN_STEP_PARTS:
        hint = "draw one step, with --step N" if len(steps) > 1 else "print it as a table"
        raise limits.too_large("arrows and rows in one picture", limits.MAX_DRAWN_STEP_PARTS, hint)
    # Each cluster is laid out by itself, and they are then packed in one column.
    picture = pictures.new_picture(rankdir="LR", nodesep="0.3", ranksep="0.35", pack="14", packmode="array_il1")
    for number, step in steps.items():
        cluster = pydot.Cluster(f"step{number}", labeljust="l", labelloc="t", pencolor="transparent", fontsize="13")
        cluster.set("label", _caption(number, step))
        if step.drawing:
            _copy(step.drawing.picture(), cluster, f"n{number}")
        else:
            cluster.add_node(pydot.Node(f"n{number}", shape="point", style="invis"))
        picture.add_subgraph(cluster)
    return picture


def _copy(machine: pydot.Dot, cluster: pydot.Cluster, prefix: str) -> None:
    for node in machine.get_nodes():
        if node.get_name() not in ("node", "edge"):
            cluster.add_node(pydot.Node(prefix + node.get_name(), None, **node.get_attributes()))
    for edge in machine.get_edges():
        ends = f"{prefix}{edge.get_source()}", f"{prefix}{edge.get_destination()}"
        cluster.add_edge(pydot.Edge(*ends, None, **edge.get_attributes()))


def _caption(number: int, step: Step) -> str:
    def lines(text: str) -> str:
        pieces = [piece for line in text.splitlines() for piece in wrap(line, LINE_LENGTH, break_on_hyphens=False)]
        return "".join(f'{pictures.markup(piece)}<br align="left"/>' for piece in pieces) or " "

    def row(cells: list[str], look: str = "") -> str:
        return "<tr>" + "".join(f'<td align="left"{look}>{lines(cell)}</td>' for cell in cells) + "</tr>"

    parts = [f'<font point-size="16"><b>{lines(f"{number}. {step.title}")}</b></font>']
    parts += [lines(step.text)] if step.text else []
    cells = [f'<tr><td align="left">{part}</td></tr>' for part in parts]
    if step.rows:
        rows = row(step.rows[0], f" bgcolor={pictures.PAPER}") + "".join(map(row, step.rows[1:]))
        look = f'border="0" cellborder="1" cellspacing="0" cellpadding="4" color={pictures.FAINT}'
        cells.append(f"<tr><td><table {look}>{rows}</table></td></tr>")
    return f'<<table border="0">{"".join(cells)}</table>>'
