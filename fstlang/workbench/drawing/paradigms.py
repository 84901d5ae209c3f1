"""A picture of paradigms, with the way that a word takes through it."""

from collections.abc import Iterable

import pydot

from fstlang.fst.transducer import Diagram
from fstlang.language.diagrams import WORD
from fstlang.workbench.drawing.machines import all_arcs, machine_picture
from fstlang.workbench.drawing.trace import StateArc
from fstlang.workbench.explain.explanation import DerivationStep

LEGIBLE_STATES = 12  # paradigms stand one above another


def paradigm_picture(diagram: Diagram, steps: Iterable[DerivationStep], word: str = "") -> pydot.Dot:
    """A cell's step is named after its paradigm and its stem, and so are the diagram's states."""
    table, names, caption = diagram
    arcs, lit = all_arcs(table), list[StateArc]()
    for step in (step for step in steps if step.kind == "entry" and step.before):
        states = {name.removeprefix("stem ").removeprefix("plain ") for name in step.name.split(", ")}
        last = [(state, arc) for state, arc in arcs if names[state] in states and names[arc[2]] == WORD]
        cell = "".join(step.before) + ":"
        lit += [found for found in last if (text := table.symbol(found[1][0])).startswith(cell) or ":" not in text]
    for source, _ in lit:
        lit += [(state, arc) for state, arc in arcs if arc[2] == source and (state, arc) not in lit]
    if lit and table.states > LEGIBLE_STATES:
        arcs, caption = sorted(set(lit)), f"the paths of {word}, in a diagram of {table.states:,} states"
    return machine_picture(table, arcs, lit, names=names, stacked=True, caption=caption, word=word)
