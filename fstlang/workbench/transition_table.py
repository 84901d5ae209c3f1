"""A machine as a transition table, and as the tuple of its formal definition."""

from fstlang.base import limits
from fstlang.base.diagnostics import printable
from fstlang.base.symbols import EPSILON
from fstlang.fst.table import NOT_FINAL, ArcTable
from fstlang.fst.transducer import Transducer
from fstlang.workbench.labels import arc_text, symbol_text, with_weight


def _as_written(model: Transducer, *, expand: bool) -> tuple[ArcTable, list[str]]:
    table, names = model.diagram[:2] if model.diagram and not (expand or model.diagram.caption) else (model.table, ())
    if table.size > limits.MAX_PRINTED_SIZE:
        raise limits.LimitError(
            f"{model.name} has {table.size:,} states and arcs; printing is limited to {limits.MAX_PRINTED_SIZE:,}",
            hint="pick a smaller definition with --use",
        )
    return table, list(names or (f"q{state}" for state in range(table.states)))


def transition_table(model: Transducer, *, expand: bool = False) -> list[list[str]]:
    """A row for each state, with → at the start and * at final states; a column for each label."""
    table, names = _as_written(model, expand=expand)
    pairs = sorted(set(table.arcs[["upper", "lower"]].tolist()))
    rows = [["", *(arc_text(table, *pair) for pair in pairs)]]
    for state, final in enumerate(table.finals.tolist()):
        cells: dict[tuple[int, int], list[str]] = {pair: [] for pair in pairs}
        for upper, lower, target, weight in table.leaving(state):
            cells[upper, lower].append(with_weight(names[target], weight))
        name = names[state] if final == NOT_FINAL else "*" + with_weight(names[state], final)
        rows.append([name if state else "→" + name, *(",".join(targets) or "∅" for targets in cells.values())])
    return rows


def formal_tuple(model: Transducer, *, expand: bool = False) -> str:
    table, names = _as_written(model, expand=expand)

    def set_of(members: list[str]) -> str:
        return "{" + ", ".join(members) + "}"

    upper, lower = (
        [symbol_text(table, x) for x in sorted(set(table.arcs[side].tolist()) - {EPSILON})]
        for side in ("upper", "lower")
    )
    lines = [
        f"M = (Q, Σ, {'' if table.is_acceptor else 'Δ, '}δ, {names[0]}, F)",
        f"Q = {set_of(names)}",
        f"Σ = {set_of(upper)}",
    ]
    lines += [] if table.is_acceptor else [f"Δ = {set_of(lower)}"]
    finals = [with_weight(names[state], w) for state, w in enumerate(table.finals.tolist()) if w != NOT_FINAL]
    lines.append(f"F = {set_of(finals)}")
    is_deterministic = table.is_deterministic
    for state in range(table.states):
        moves: dict[str, list[str]] = {}
        for up, down, target, weight in table.leaving(state):
            moves.setdefault(arc_text(table, up, down), []).append(with_weight(names[target], weight))
        lines += [f"δ({names[state]}, {on}) = {to[0] if is_deterministic else set_of(to)}" for on, to in moves.items()]
    return "\n".join(map(printable, lines))
