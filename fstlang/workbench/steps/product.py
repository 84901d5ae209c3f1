"""The product of two machines, for intersection and composition: at most m × n pairs of states.

Composition has no epsilon filter here. So one pair of strings may get several paths, which changes no lightest weight.
"""

from collections.abc import Iterator

from fstlang.base.diagnostics import FstlangError, shortened
from fstlang.base.symbols import EPSILON, IDENTITY, UNKNOWN
from fstlang.fst.algebra.boolean import is_letter_to_letter
from fstlang.fst.alphabet import harmonize
from fstlang.fst.table import Arc, ArcTable
from fstlang.workbench.labels import arc_text, with_ranges
from fstlang.workbench.steps.automaton import EMPTY, Automaton, Label, check_size
from fstlang.workbench.steps.construction import Step, whole
from fstlang.workbench.steps.drawing import Drawing

Joint = tuple[Arc | None, Arc | None, Label]  # the arc of each machine, unless it stays; and the label that they make


def _composed(first: Label, second: Label) -> list[Label]:
    (upper, middle), (read, lower) = first, second
    if EPSILON in (middle, read) or (middle != read and {middle, read} != {IDENTITY, UNKNOWN}):
        return []
    if IDENTITY in (upper, lower):
        return [second if upper == IDENTITY else first]
    return [(upper, lower), (IDENTITY, IDENTITY)] if upper == lower == UNKNOWN else [(upper, lower)]


def _joints(ours: list[Arc], theirs: list[Arc], *, composes: bool) -> Iterator[Joint]:
    by_input: dict[int, list[Arc]] = {}
    for other in theirs:
        by_input.setdefault(UNKNOWN if other[0] == IDENTITY else other[0], []).append(other)
    for arc in ours:
        if arc[1] == EPSILON:
            yield arc, None, arc[:2]
            continue
        read = arc[1] if composes else arc[0]
        for other in by_input.get(UNKNOWN if read == IDENTITY else read, ()):
            labels = _composed(arc[:2], other[:2]) if composes else [arc[:2]] * (arc[:2] == other[:2])
            yield from ((arc, other, label) for label in labels)
    yield from ((None, other, other[:2]) for other in by_input.get(EPSILON, ()))


def product(machines: list[Automaton], titles: list[str], *, composes: bool) -> tuple[list[Step], Automaton]:
    for machine in machines:
        machine.require_no_flags("the product")
        if not (composes or is_letter_to_letter(machine.table)):
            message = "the product intersects transducers only if no arc has ε on just one side"
            raise FstlangError(message, hint="otherwise one pair of strings can be aligned in several ways")
    tables = harmonize([machine.table for machine in machines])
    first, second = (machine._replace(table=table) for machine, table in zip(machines, tables, strict=True))
    check_size(0, max(len(table.arcs) for table in tables))

    def name_of(pair: tuple[int, int]) -> str:
        return f"({first.names[pair[0]]},{second.names[pair[1]]})"

    pairs, listed, size = [(0, 0)], [], 0
    rows: list[dict[Arc, None]] = []
    for ours, theirs in pairs:
        known = len(pairs)
        groups: dict[tuple[int, bool], list[list[str]]] = {}
        rows.append({})
        for arc, other, label in _joints(first.table.leaving(ours), second.table.leaving(theirs), composes=composes):
            if (goal := (arc[2] if arc else ours, other[2] if other else theirs)) not in pairs:
                pairs.append(goal)
            check_size(len(pairs), size := size + 1)
            weight = sum(own[3] for own in (arc, other) if own)
            rows[-1][*label, pairs.index(goal), weight] = None
            texts = [arc_text(first.table, *own[:2], own[3]) if own else "stays" for own in (arc, other)]
            texts.append(arc_text(first.table, *label, weight))
            # Symbols that pass through both unchanged share a row.
            key = pairs.index(goal), len(set(texts)) == 1 and label != EMPTY
            groups.setdefault(key, []).append(texts)
        table = [[*titles, "together", "state"]]
        for (number, is_shared), group in groups.items():
            members = [[shortened(",".join(with_ranges(texts[0] for texts in group)))] * 3] if is_shared else group
            table += [[*texts, name_of(pairs[number]) + " (new)" * (number >= known)] for texts in members]
        listed.append(table if groups else [])
    finals = {
        number: first.finals[ours] + second.finals[theirs]
        for number, (ours, theirs) in enumerate(pairs)
        if ours in first.finals and theirs in second.finals
    }
    both = Automaton(ArcTable.from_rows(first.table.alphabet, list(map(list, rows)), finals), list(map(name_of, pairs)))

    steps, arrows = [whole(title, machine) for title, machine in zip(titles, (first, second), strict=True)], both.arrows
    rule = "what the first writes, the second reads" if composes else "both read the same"
    for number, table in enumerate(listed):
        texts = [] if number else [f"Both are at their start. They move together where {rule}."]
        texts += ["It is final, since both states are."] * (number in finals) + ["No arc leaves it."] * (not table)
        drawing = Drawing(both, {a for a in arrows if a[0] == number}, {a for a in arrows if a[0] > number})
        steps.append(Step(both.names[number], " ".join(texts), table, drawing))
    dead = set(both.states) - both.alive()
    steps.append(whole("The product", both, f"No path leads from {both.set_text(dead)} to a final state." * bool(dead)))
    return steps, both
