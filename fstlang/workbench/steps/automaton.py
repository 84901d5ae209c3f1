"""A small machine whose states have names."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from fstlang.base import limits
from fstlang.base.diagnostics import FstlangError, shortened
from fstlang.base.symbols import EPSILON
from fstlang.fst.explore import reachable
from fstlang.fst.table import NOT_FINAL, ArcTable
from fstlang.workbench.labels import arc_text, with_ranges, with_weight

Label = tuple[int, int]  # upper and lower; to most constructions a pair is one symbol
Arrow = tuple[int, int]  # all the arcs from one state to another
Rows = list[list[str]]
EMPTY: Label = EPSILON, EPSILON
NO_STATE = "∅"
SMALLER = "pick a smaller definition with --use"


def check_size(states: int, arcs: int = 0) -> None:
    if states > limits.MAX_STEP_STATES:
        raise limits.too_large("states to show step by step", limits.MAX_STEP_STATES, SMALLER)
    if arcs > limits.MAX_STEP_ARCS:
        raise limits.too_large("arcs to show step by step", limits.MAX_STEP_ARCS, SMALLER)


def unused_name(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += "'"
    return name


class Automaton(NamedTuple):
    table: ArcTable
    names: Sequence[str]
    origin: str = ""  # completes "This is the machine"

    @staticmethod
    def compiled(table: ArcTable, letter: str = "q") -> "Automaton":
        check_size(table.states, len(table.arcs))
        return Automaton(table, [f"{letter}{state}" for state in range(table.states)], "as it was compiled")

    @property
    def states(self) -> range:
        return range(self.table.states)

    @property
    def finals(self) -> dict[int, float]:
        return {state: weight for state, weight in enumerate(self.table.finals.tolist()) if weight != NOT_FINAL}

    @property
    def arrows(self) -> set[Arrow]:
        return set(zip(self.table.sources.tolist(), self.table.targets.tolist(), strict=True))

    def moves(self) -> list[dict[Label, list[int]]]:
        found: list[dict[Label, list[int]]] = [{} for _ in self.states]
        for state in self.states:
            for upper, lower, target, _ in self.table.leaving(state):
                found[state].setdefault((upper, lower), []).append(target)
        return found

    def columns(self) -> list[list[Label]]:
        """Its labels, in groups that no state tells apart. So `[a-z]` takes one column, though `[ab]` takes two."""
        uses: dict[Label, list[tuple[int, int, float]]] = {}
        for state in self.states:
            for upper, lower, target, weight in self.table.leaving(state):
                uses.setdefault((upper, lower), []).append((state, target, weight))
        groups: dict[object, list[Label]] = {}
        for label in sorted(uses):
            is_apart = label == EMPTY or len(uses) <= limits.MAX_UNGROUPED_COLUMNS
            groups.setdefault(label if is_apart else frozenset(uses[label]), []).append(label)
        return list(groups.values())

    def heading(self, labels: Iterable[Label]) -> str:
        return shortened(",".join(with_ranges(arc_text(self.table, *label) for label in labels)))

    def marked(self, state: int) -> str:
        """Its name, with → at the start and * at a final state."""
        name, weight = self.names[state], float(self.table.finals[state])
        return "→" * (not state) + (name if weight == NOT_FINAL else "*" + with_weight(name, weight))

    def set_text(self, states: Iterable[int]) -> str:
        names = [self.names[state] for state in sorted(states)]
        return "{" + ", ".join(names) + "}" if names else NO_STATE

    def arrow_text(self, arrow: Arrow) -> str:
        source, target = arrow
        texts = [arc_text(self.table, up, down, w) for up, down, to, w in self.table.leaving(source) if to == target]
        return f"{self.names[source]} –{shortened(','.join(with_ranges(texts)))}→ {self.names[target]}"

    def rows(self) -> Rows:
        """Its transition table."""
        columns = self.columns()
        rows = [["", *map(self.heading, columns)]]
        for state in self.states:
            cells: dict[Label, list[str]] = {}
            for upper, lower, target, weight in self.table.leaving(state):
                cells.setdefault((upper, lower), []).append(with_weight(self.names[target], weight))
            rows.append([self.marked(state), *(",".join(cells.get(labels[0], [NO_STATE])) for labels in columns)])
        return rows

    def reached(self) -> set[int]:
        arrows = self.arrows
        return set(reachable([0], lambda state: (target for source, target in arrows if source == state)))

    def alive(self) -> set[int]:
        """The states from which a final one can be reached."""
        arrows = self.arrows
        return set(reachable(self.finals, lambda state: (source for source, target in arrows if target == state)))

    def require_unweighted(self, construction: str) -> None:
        if self.table.is_weighted:
            message = f"{construction} is shown only for a machine without weights"
            raise FstlangError(message, hint="leave the weights out, or see --to nfa or --to regex, which keep them")

    def require_no_flags(self, construction: str) -> None:
        if self.table.has_flags:
            raise FstlangError(f"{construction} is shown only for a machine without flags", hint=SMALLER)
