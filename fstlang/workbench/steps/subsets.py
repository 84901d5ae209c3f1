"""The subset construction (Rabin and Scott 1959), with ε-closures. Of the 2ⁿ sets it builds those reached."""

from collections.abc import Iterable
from string import ascii_uppercase

from fstlang.fst.explore import reachable
from fstlang.fst.table import Arc, ArcTable
from fstlang.workbench.steps.automaton import EMPTY, NO_STATE, Automaton, check_size
from fstlang.workbench.steps.construction import Step, whole
from fstlang.workbench.steps.drawing import Drawing

PAIRS = "Each pair of an upper and a lower symbol counts as one symbol."


def _name(number: int) -> str:
    """A to Z, then AA, AB and so on."""
    before, last = divmod(number, len(ascii_uppercase))
    return (_name(before - 1) if before else "") + ascii_uppercase[last]


def subsets(nfa: Automaton) -> tuple[list[Step], Automaton]:
    nfa.require_unweighted("the subset construction")
    moves, columns = nfa.moves(), [labels for labels in nfa.columns() if labels != [EMPTY]]

    def closure(states: Iterable[int]) -> frozenset[int]:
        return frozenset(reachable(states, lambda state: moves[state].get(EMPTY, ())))

    sets, tables = [closure([0])], []
    rows: list[list[Arc]] = []
    for members in sets:
        table = [["on", "reaches", "ε-closure", "state"]]
        rows.append([])
        for labels in columns:
            if not (targets := {target for state in members for target in moves[state].get(labels[0], ())}):
                table.append([nfa.heading(labels), NO_STATE, NO_STATE, NO_STATE])
                continue
            if is_new := (closed := closure(targets)) not in sets:
                sets.append(closed)
                check_size(len(sets))
            number = sets.index(closed)
            rows[-1] += [(*label, number, 0) for label in labels]
            name = _name(number) + " (new)" * is_new
            table.append([nfa.heading(labels), nfa.set_text(targets), nfa.set_text(closed), name])
        tables.append(table if nfa.table.has_epsilons else [[on, to, name] for on, to, _, name in table])
    finals = {number: 0 for number, members in enumerate(sets) if not members.isdisjoint(nfa.finals)}
    dfa = Automaton(ArcTable.from_rows(nfa.table.alphabet, rows, finals), list(map(_name, range(len(sets)))))

    steps, arrows = [whole("The NFA", nfa, "" if nfa.table.is_acceptor else PAIRS)], dfa.arrows
    for number, (members, table) in enumerate(zip(sets, tables, strict=True)):
        texts = [] if number else [f"The start is {'the ε-closure of ' * nfa.table.has_epsilons}{nfa.set_text([0])}."]
        if number in finals:
            texts.append(f"It is final, since it holds {nfa.names[min(members & nfa.finals.keys())]}.")
        drawing = Drawing(dfa, {a for a in arrows if a[0] == number}, {a for a in arrows if a[0] > number})
        steps.append(Step(f"{_name(number)} = {nfa.set_text(members)}", " ".join(texts), table, drawing))
    listed = [[*row, text] for row, text in zip(dfa.rows(), ["set", *map(nfa.set_text, sets)], strict=True)]
    steps.append(Step("The DFA", "", listed, Drawing(dfa)))
    return steps, dfa._replace(origin="that the subset construction makes")
