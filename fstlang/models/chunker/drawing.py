"""The picture of a chunker."""

import math

import pydot

from fstlang.base import limits
from fstlang.base.diagnostics import shortened
from fstlang.models.chunker.chunker import Chunker
from fstlang.models.tagger.drawing import arrow, box
from fstlang.workbench.drawing import pictures
from fstlang.workbench.labels import arc_text


def chunker_picture(chunker: Chunker) -> pydot.Dot:
    """The transducer of each rule, which reads tests of words and writes brackets."""
    rules = [*chunker.rules, *chunker.relations]
    if sum(len(chunker.machines[rule].table.arcs) for rule in rules) > limits.MAX_DRAWN_ARCS:
        raise limits.too_large("arrows", limits.MAX_DRAWN_ARCS, "draw a chunker with fewer rules")
    picture = pictures.new_picture(rankdir="LR", nodesep="0.3", ranksep="0.35")
    for number, rule in reversed(list(enumerate(rules))):  # Graphviz stacks them upwards
        title, table = pictures.label(shortened(str(rule), 100)), chunker.machines[rule].table
        frame = pydot.Subgraph(f"cluster_{number}", label=title, labeljust="l", color=pictures.FAINT)
        for state in range(table.states):
            shape = "circle" if math.isinf(table.finals[state]) else "doublecircle"
            frame.add_node(box(f"r{number}s{state}", f"q{state}", shape=shape, width="0.42", margin="0.03"))
            for read, written, target, _ in table.leaving(state):
                text = shortened(arc_text(table, read, written).replace("␣", " "))
                frame.add_edge(arrow(f"r{number}s{state}", f"r{number}s{target}", text))
        picture.add_subgraph(frame)
    return picture
