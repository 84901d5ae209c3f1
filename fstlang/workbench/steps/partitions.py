"""Minimisation by refining a partition (Moore 1956): at most n rounds, each linear in the size of the table."""

from collections.abc import Collection, Hashable, Mapping

from fstlang.fst.table import ArcTable
from fstlang.workbench.steps.automaton import NO_STATE, Automaton
from fstlang.workbench.steps.construction import Step, whole
from fstlang.workbench.steps.drawing import Drawing
from fstlang.workbench.steps.subsets import PAIRS, subsets


def _merged(machine: Automaton, block_of: Mapping[int, int]) -> Automaton:
    """One state for each block, named after its members. States in no block are dropped."""
    blocks = _blocks(block_of)
    rows = [
        [(up, down, block_of[to], 0.0) for up, down, to, _ in machine.table.leaving(first) if to in block_of]
        for first, *_ in blocks
    ]
    finals = {block_of[state]: 0 for state in machine.finals if state in block_of}
    names = ["+".join(machine.names[state] for state in block) for block in blocks]
    return Automaton(ArcTable.from_rows(machine.table.alphabet, rows, finals), names)


def _blocks(block_of: Mapping[int, int]) -> list[list[int]]:
    return [[state for state in block_of if block_of[state] == block] for block in sorted(set(block_of.values()))]


def _partition(keys: list[Hashable]) -> dict[int, int]:
    """States with one key share a block. Blocks are numbered by their first members, so the start's is 0."""
    order = list(dict.fromkeys(keys))
    return {state: order.index(key) for state, key in enumerate(keys)}


def _only(machine: Automaton, kept: Collection[int]) -> Automaton:
    return _merged(machine, {state: number for number, state in enumerate(sorted(kept))})


def _without_useless_states(dfa: Automaton, steps: list[Step]) -> Automaton:
    """A dead state acts just as a missing arc does, so it may stay only where no arc is missing."""
    if lost := set(dfa.states) - dfa.reached():
        text = f"No path from the start leads to {dfa.set_text(lost)}."
        steps.append(whole("Drop the unreachable states", dfa := _only(dfa, dfa.reached()), text))
    moves = dfa.moves()
    if (dead := set(dfa.states) - dfa.alive()) and any(row.keys() != moves[0].keys() for row in moves):
        text = f"No path leads from {dfa.set_text(dead)} to a final state."
        nothing = Automaton(ArcTable.from_rows(dfa.table.alphabet, [[]], {}), dfa.names[:1])
        steps.append(whole("Drop the dead states", dfa := nothing if 0 in dead else _only(dfa, dfa.alive()), text))
    return dfa


def partitions(machine: Automaton) -> tuple[list[Step], Automaton]:
    machine.require_unweighted("minimisation")
    dfa = machine if machine.table.is_deterministic else subsets(machine)[1]
    steps = [whole("The DFA", dfa, "" if dfa.table.is_acceptor else PAIRS)]
    dfa = _without_useless_states(dfa, steps)
    moves, columns = dfa.moves(), dfa.columns()
    block_of, text = (
        _partition([state in dfa.finals for state in dfa.states]),
        "Final states and others are kept apart.",
    )
    for round_number in dfa.states:
        goals = [
            [str(block_of[row[labels[0]][0]] + 1) if labels[0] in row else NO_STATE for labels in columns]
            for row in moves
        ]
        blocks, finer = _blocks(block_of), _partition([(block_of[state], *goals[state]) for state in dfa.states])
        rows = [["block", "state", *map(dfa.heading, columns)]]
        rows += [[str(block_of[state] + 1), dfa.marked(state), *goals[state]] for block in blocks for state in block]
        splits = [
            f"Block {number} splits into {' and '.join(map(dfa.set_text, parts))}, whose rows differ."
            for number, block in enumerate(blocks, 1)
            if len(parts := _blocks({state: finer[state] for state in block})) > 1
        ]
        lines = [text] * (not round_number) + (splits or ["In each block all rows are alike, so none splits."])
        title = f"Partition {round_number}: {' '.join(map(dfa.set_text, blocks))}"
        steps.append(Step(title, "\n".join(lines), rows, Drawing(dfa, blocks=block_of)))
        if not splits:
            break
        block_of = finer
    minimal = _merged(dfa, block_of)
    colours = Drawing(minimal, blocks={state: state for state in minimal.states})
    steps.append(Step("The minimal DFA", "Each block is one state.", minimal.rows(), colours))
    return steps, minimal._replace(origin="that minimisation makes")
