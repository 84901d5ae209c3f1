"""From a machine to a regular expression, by eliminating states (Brzozowski and McCluskey 1963).

It takes n³ operations on expressions, whose length can grow as 4ⁿ.
"""

from collections.abc import Collection, Sequence

from fstlang.base import limits
from fstlang.base.diagnostics import FstlangError, did_you_mean, shortened
from fstlang.fst.atoms import numbered
from fstlang.fst.table import Arc, ArcTable
from fstlang.workbench.steps import expressions
from fstlang.workbench.steps.automaton import SMALLER, Arrow, Automaton, Label, unused_name
from fstlang.workbench.steps.construction import Step, whole
from fstlang.workbench.steps.drawing import Drawing
from fstlang.workbench.steps.expressions import EMPTY_STRING, NOTHING, Expression, text_of

Arrows = dict[Arrow, Expression]


def _generalised(machine: Automaton) -> Arrows:
    """Its states move up by one, between a new start and a new final state."""
    groups: dict[Arrow, dict[float, list[Label]]] = {}
    for state in machine.states:
        for upper, lower, target, weight in machine.table.leaving(state):
            groups.setdefault((state + 1, target + 1), {}).setdefault(weight, []).append((upper, lower))
    arrows = {(0, 1): EMPTY_STRING}
    for arrow, by_weight in groups.items():
        choices = (expressions.weighted(expressions.one_of(machine.table, ls), w) for w, ls in by_weight.items())
        arrows[arrow] = expressions.choice(choices)
    end = len(machine.states) + 1
    return arrows | {(state + 1, end): expressions.weighted(EMPTY_STRING, w) for state, w in machine.finals.items()}


def _drawing(arrows: Arrows, names: list[str], lit: Collection[Arrow]) -> Drawing:
    texts = {arrow: "" if label == EMPTY_STRING else text_of(label) for arrow, label in arrows.items()}
    alphabet, label_of = numbered(texts.values())
    rows: list[list[Arc]] = [[] for _ in names]
    for (source, target), text in texts.items():
        rows[source].append((label_of[text], label_of[text], target, 0))
    return Drawing(Automaton(ArcTable.from_rows(alphabet, rows, {len(names) - 1: 0}), names), lit)


def _eliminate(arrows: Arrows, state: int, names: list[str]) -> Step:
    loop = arrows.pop((state, state), NOTHING)
    ins = {source: arrows.pop((source, to)) for source, to in sorted(arrows) if to == state}
    outs = {to: arrows.pop((source, to)) for source, to in sorted(arrows) if source == state}
    rows, changed = [["from", "to", "direct", "in", "loop", "out", "direct | in loop* out"]], []
    for source, way_in in ins.items():
        for target, way_out in outs.items():
            direct = arrows.get((source, target), NOTHING)
            new = expressions.choice([direct, expressions.sequence([way_in, expressions.star(loop), way_out])])
            if len(new.source) > limits.MAX_STEP_EXPRESSION:
                raise limits.too_large("characters in an expression", limits.MAX_STEP_EXPRESSION, SMALLER)
            arrows[source, target] = new
            changed.append((source, target))
            rows.append([names[source], names[target], *map(text_of, (direct, way_in, loop, way_out, new))])
    text, table = ("", rows) if changed else ("No path goes through it.", [])
    return Step(f"Eliminate {names[state]}", text, table, _drawing(arrows, names, changed))


def _cheapest(arrows: Arrows, states: list[int]) -> int:
    """The state with the fewest paths through it, which keeps the expression short."""

    def paths(state: int) -> int:
        ends = [arrow.index(state) for arrow in arrows if arrow.count(state) == 1]
        return ends.count(0) * ends.count(1)

    return min(states, key=paths)


def elimination(machine: Automaton, first: Sequence[str] = ()) -> tuple[list[Step], str]:
    """Also the expression, as .fstl reads it. The states named in `first` go first, in that order."""
    machine.require_no_flags("state elimination")
    for name in first:
        if name not in machine.names:
            hint = did_you_mean(name, machine.names, f"there are {shortened(', '.join(machine.names), 100)}")
            raise FstlangError(f"there is no state {name}", hint=hint)
    names = [unused_name("S", machine.names), *machine.names, unused_name("F", machine.names)]
    arrows, end = _generalised(machine), len(names) - 1
    added = [arrow for arrow in arrows if arrow[0] == 0 or arrow[1] == end]
    text = f"ε leads from {names[0]} to the old start, and from each old final state to {names[-1]}."
    steps = [whole("The machine", machine)]
    steps.append(Step("Add a new start and a new final state", text, drawing=_drawing(arrows, names, added)))
    asked, left = [names.index(name) for name in dict.fromkeys(first)], list(range(1, end))
    while left:
        left.remove(state := asked.pop(0) if asked else _cheapest(arrows, left))
        steps.append(_eliminate(arrows, state, names))
    found = arrows.get((0, end), NOTHING)
    steps.append(Step("The expression", f"{text_of(found)}\nIn a .fstl file: {found.source}"))
    return steps, found.source
