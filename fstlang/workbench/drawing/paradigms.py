"""A picture of paradigms, with the way that a word takes through it."""

from collections.abc import Iterable

import pydot

from fstlang.fst.transducer import Diagram
from fstlang.language.diagrams import EMPTY, WORD
from fstlang.workbench.drawing.machines import Labels, all_arcs, machine_picture
from fstlang.workbench.drawing.trace import StateArc
from fstlang.workbench.explain.explanation import DerivationStep

LEGIBLE_STATES = 12  # paradigms stand one above another


def paradigm_picture(diagram: Diagram, steps: Iterable[DerivationStep], word: str = "") -> pydot.Dot | None:
    """A cell's step is named after its paradigm and its stem, and so are the diagram's states.

    Of a large diagram a word's paths are drawn by themselves, and None if it has none.
    """
    table, names, caption = diagram
    arcs, lit = all_arcs(table), list[StateArc]()
    cells: dict[StateArc, dict[str, None]] = {}  # those that the word uses, where an arc only counts its cells
    for step in (step for step in steps if step.kind == "entry" and step.before):
        states = {name.removeprefix("stem ").removeprefix("plain ") for name in step.name.split(", ")}
        cell = "".join(step.before) + ":"
        for last in ((state, arc) for state, arc in arcs if names[state] in states and names[arc[2]] == WORD):
            if ":" not in (text := table.symbol(last[1][0])):
                cells.setdefault(last, {})[cell + ("".join(step.after) or EMPTY)] = None
            lit += [last] if last in cells or text.startswith(cell) else []
    for source, _ in lit:
        lit += [(state, arc) for state, arc in arcs if arc[2] == source and (state, arc) not in lit]
    if word and table.states > LEGIBLE_STATES:
        if not lit:
            return None
        arcs, caption = sorted(set(lit)), f"the paths of {word}, in a diagram of {table.states:,} states"

    def labels_of(arc: StateArc) -> Labels:
        text = table.symbol(arc[1][0])
        if arc in cells:
            return Labels([*cells[arc]], [f"(of {text})"])
        return Labels([text], []) if arc in lit else Labels([], [text])

    labels = {arc: labels_of(arc) for arc in arcs}
    return machine_picture(table, arcs, lit, names=names, labels=labels, stacked=True, caption=caption, word=word)
