"""Nested networks made into one, whose links are morphemes.

This is the expansion of a recursive transition network (Woods 1970; `Replace` in OpenFst). The nesting must be acyclic,
and the time is linear in the links that result.
"""

from collections.abc import Sequence

import numpy as np

from fstlang.base import limits
from fstlang.fst.algebra.rational import Link, network_unoptimized
from fstlang.fst.alphabet import extend_alphabet
from fstlang.fst.table import NOT_FINAL, ArcTable, new_arcs
from fstlang.workbench.paths import marker
from fstlang.workbench.structure import Component


class Morphotactics:
    """A link with no part is empty, and may have a weight."""

    def __init__(self, core: Component) -> None:
        self.finals = [NOT_FINAL, 0.0]
        self.links: list[tuple[int, Component | None, int]] = []
        self.weights: dict[int, float] = {}
        self.entered: dict[int, tuple[Component, Component]] = {}  # for a link that begins a network's child: both
        self.whole: set[int] = set()  # the links that are all of any path through them
        pending: list[tuple[int, Component, int, Component | None, bool]] = [(0, core, 1, None, True)]
        for source, part, target, parent, is_whole in pending:
            if parent:
                self.entered[len(self.links)] = parent, part
            if part.kind != "network" or len(pending) > limits.MAX_MORPHOTACTIC_LINKS:
                if is_whole:
                    self.whole.add(len(self.links))
                self.links.append((source, part, target))
                continue
            base = len(self.finals)
            self.finals += [NOT_FINAL] * len(part.finals)
            self.links.append((source, None, base))
            for at, weight in enumerate(part.finals):
                if weight != NOT_FINAL:
                    self.weights[len(self.links)] = weight
                    self.links.append((base + at, None, target))
            pending += [
                (base + here, child, base + there, part, is_whole and part.is_choice)
                for here, child, there in part.links
            ]


def marked_network(finals: Sequence[float], links: Sequence[Link]) -> ArcTable:
    """The network with each link's number written before it."""
    # Each link gets a junction of its own, which the arc with its marker enters.
    junctions = len(finals)
    bodies = [(junctions + at, table, target) for at, (_, table, target) in enumerate(links)]
    markers = [marker(at) for at in range(len(links))]
    table = extend_alphabet(network_unoptimized([*finals, *[NOT_FINAL] * len(links)], bodies), markers)
    entrances = new_arcs(junctions + np.arange(len(links)), [table.label_of[symbol] for symbol in markers])
    return table.with_more_arcs([source for source, _, _ in links], entrances)
