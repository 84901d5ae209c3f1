"""Choosing the construction for a machine, and what it starts from."""

from collections.abc import Sequence
from contextlib import suppress
from weakref import WeakKeyDictionary

from fstlang.base.diagnostics import FstlangError, shortened
from fstlang.fst.algebra.equivalence import equivalent
from fstlang.fst.transducer import Transducer
from fstlang.language import syntax
from fstlang.language.diagrams import label_text
from fstlang.language.operators import COMPOSE, COMPOSE_WORDS, INTERSECT
from fstlang.workbench.steps.automaton import Automaton
from fstlang.workbench.steps.construction import Construction, Step, whole
from fstlang.workbench.steps.elimination import elimination
from fstlang.workbench.steps.partitions import partitions
from fstlang.workbench.steps.product import product
from fstlang.workbench.steps.subsets import subsets
from fstlang.workbench.steps.thompson import Written, network_machine, thompson

TITLES = {
    "nfa": "Thompson's construction",
    "dfa": "the subset construction",
    "minimal": "minimisation by partitions",
    "regex": "state elimination",
    "product": "the product construction",
}
STARTS = ("nfa", "dfa", "minimal")
_FROM_NFA = {"dfa": subsets, "minimal": partitions}

# What a construction built keeps the names of its states in the next one.
_results: WeakKeyDictionary[Transducer, Automaton] = WeakKeyDictionary()


def machine_steps(
    model: Transducer, written: Written | None, to: str, eliminate: Sequence[str] = (), start: str = "nfa"
) -> Construction:
    """Without its source, a construction starts from the compiled machine."""
    title = f"{model.name or 'The machine'}: {TITLES[to]}"
    if to == "product":
        steps, machine = _product_steps(model, written)
    else:
        steps, machine = thompson(written) if written else ([], _results.get(model) or Automaton.compiled(model.table))
    if to == "regex":
        return Construction(title, *elimination(_started(machine, start, eliminate), eliminate))
    if to in _FROM_NFA:
        steps, machine = _FROM_NFA[to](machine)
    steps = steps or [whole("The NFA", machine, "There is no regular expression to construct it from.")]
    _results[result := Transducer(machine.table, model.name, model.declared)] = machine
    return Construction(title, steps, result)


def _started(nfa: Automaton, start: str, wanted: Sequence[str]) -> Automaton:
    """The machine of that start, unless the wanted states are those of another."""

    def machine_of(name: str) -> Automaton:
        return _FROM_NFA[name](nfa)[1] if name in _FROM_NFA else nfa

    machine, others = machine_of(start), []
    if missing := [name for name in wanted if name not in machine.names]:
        for other in STARTS:
            with suppress(FstlangError):  # it may have weights, or grow too large
                others += [other] * set(wanted).issubset(machine_of(other).names)
    if others:
        hint = f'start from the machine that has it: --from {others[0]}, or in Python start="{others[0]}"'
        raise FstlangError(f"there is no state {missing[0]}", hint=hint)
    return machine


def operands_of(written: Written) -> syntax.Operation | None:
    """The intersection or composition that it is, if any."""
    node = written.unfolded().node
    return node if syntax.applies(node, INTERSECT, COMPOSE, COMPOSE_WORDS) and len(node.operands) > 1 else None


def _operand(given: Written, letter: str) -> Automaton:
    """An expression is taken as compiled, since the ε arcs of two NFAs would multiply."""
    written = given.unfolded()
    if isinstance(written.node, syntax.Network):
        return network_machine(written, written.node)
    return Automaton.compiled(given.table, letter)


def _product_steps(model: Transducer, given: Written | None) -> tuple[list[Step], Automaton]:
    if not (given and (operation := operands_of(given))):
        hint = "write it in a source, as in `define Both = A & B` or `define Both = A @ B`"
        raise FstlangError(
            f"{model.name or 'this machine'} is not written as an intersection or a composition", hint=hint
        )
    written, composes = given.unfolded(), operation.operator is not INTERSECT
    *earlier, last = operation.operands
    first = operation.operator(operation.span, *earlier) if earlier[1:] else earlier[0]
    machines = [_operand(written.part(node), letter) for node, letter in ((first, "p"), (last, "q"))]
    titles = [(" @ " if composes else " & ").join(map(label_text, earlier)), label_text(last)]
    steps, machine = product(machines, [shortened(title) for title in titles], composes=composes)
    with suppress(FstlangError):  # not every two transducers can be compared
        if model.declared and not equivalent(machine.table, model.table):
            text = "It also lets a listed word match however it splits into the declared letters, so it holds more."
            steps.append(Step("The compiled machine differs", text))
    return steps, machine
