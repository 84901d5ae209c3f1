"""The picture of a machine at one step."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import pydot

from fstlang.base import limits
from fstlang.base.markup import html_text
from fstlang.workbench.drawing import pictures
from fstlang.workbench.drawing.machines import is_drawable, machine_picture
from fstlang.workbench.steps.automaton import SMALLER, Arrow, Automaton

PALE = '"#d5dbe2"'
BLOCK_COLOURS = ("#cfe3fb", "#ffdcc2", "#d3f0d0", "#f6d5ee", "#fff3b0", "#d0f0f0", "#e0d8f8", "#e8dccb")


class Drawing(NamedTuple):
    """A machine at one step. What is yet to come is faint, so that every step has the same layout."""

    machine: Automaton
    lit: Collection[Arrow] = ()
    to_come: Collection[Arrow] = ()
    blocks: Mapping[int, int] | None = None  # for each state, the number of its colour

    def picture(self) -> pydot.Dot:
        table, names, _ = self.machine
        if not is_drawable(table):
            raise limits.too_large("arrows in a picture", limits.MAX_DRAWN_ARCS, SMALLER)
        arcs = [(state, arc) for state in self.machine.states for arc in table.leaving(state)]
        lit = {(state, arc) for state, arc in arcs if (state, arc[2]) in self.lit}
        picture = machine_picture(table, arcs, lit, names=names)
        built = {end for arrow in self.machine.arrows.difference(self.to_come) for end in arrow} or {0}
        for state in self.machine.states:
            for node in picture.get_node(f"s{state}"):
                if self.to_come and state not in built:
                    node.get_attributes().update(color=PALE, fontcolor=PALE, fillcolor="white")
                elif self.blocks:
                    node.set("fillcolor", f'"{BLOCK_COLOURS[self.blocks[state] % len(BLOCK_COLOURS)]}"')
        for source, target in self.to_come:
            for edge in picture.get_edge(f"s{source}", f"s{target}"):
                edge.get_attributes().update(color=PALE, fontcolor=PALE)
        return picture

    def svg(self) -> str:
        """To stand in a page; or why there is none."""
        try:
            svg = pictures.render(self.picture(), "svg").decode()
        except limits.LimitError as error:
            return html_text(f"There is no picture: {error.diagnostics[0].message}.")
        return svg[svg.index("<svg") :]
