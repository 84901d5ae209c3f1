"""`steps`, for any kind of model."""

from collections.abc import Sequence

from fstlang.base.diagnostics import FstlangError
from fstlang.base.limits import MAX_STEP_STATES
from fstlang.base.model import Model
from fstlang.fst.transducer import Transducer
from fstlang.language.build import Build
from fstlang.language.syntax import Name
from fstlang.models.grammar.grammar import Grammar
from fstlang.models.grammar.limits import MAX_STEP_RULES
from fstlang.workbench.steps.construction import Construction
from fstlang.workbench.steps.machines import STARTS, TITLES, machine_steps, operands_of
from fstlang.workbench.steps.thompson import Written

GOALS = (*TITLES, "cnf")


def _written(model: Transducer, build: Build | None) -> Written | None:
    """None if the sources are unknown, or no longer give this machine."""
    if build is None:
        return None
    own = (known for known in build.module.definitions if known.name == model.name and known.is_model)
    definition = build.chosen if model.name == build.chosen.name else next(own, build.chosen)
    again, evaluator = build.compiler.model(definition), build.compiler.evaluator
    if again is not model and not (isinstance(again, Transducer) and _arrays(again) == _arrays(model)):
        return None
    return Written(Name(definition.span, definition.name, definition), evaluator.top, evaluator)


def _arrays(model: Transducer) -> tuple[object, ...]:
    return tuple(model.table.alphabet), *map(bytes, model.table.raw)


def is_small(model: Model) -> bool:
    """Whether its steps are worth offering. They may still outgrow the limits."""
    if isinstance(model, Grammar):
        return len(model.rules.rules) <= MAX_STEP_RULES and not model.rules.featured
    return isinstance(model, Transducer) and not model.is_too_large and model.table.states <= MAX_STEP_STATES


def goals_of(model: Model, build: Build | None) -> list[str]:
    """Those that suit it, however large it is."""
    if not isinstance(model, Transducer):
        return ["cnf"] if isinstance(model, Grammar) else []
    written = _written(model, build)
    return [goal for goal in TITLES if goal != "product" or (written and operands_of(written))]


def construction_of(
    model: Model, build: Build | None, to: str, eliminate: Sequence[str] = (), start: str = "nfa"
) -> Construction:
    """`build` has the machine as it was written. A grammar keeps its own rules, and needs none."""
    if to not in GOALS:
        raise ValueError(f"to must be one of {', '.join(GOALS)}, not {to!r}")
    if eliminate and to != "regex":
        raise ValueError("eliminate is only for regex")
    if start not in STARTS:
        raise ValueError(f"start must be one of {', '.join(STARTS)}, not {start!r}")
    if start != "nfa" and to != "regex":
        raise ValueError("start is only for regex")
    if to == "cnf" and isinstance(model, Grammar):
        from fstlang.models.grammar.cnf_steps import cnf_steps

        return cnf_steps(model)
    if to != "cnf" and isinstance(model, Transducer):
        return machine_steps(model, _written(model, build), to, eliminate, start)
    needed, goals = Grammar.noun if to == "cnf" else Transducer.noun, ", ".join(goals_of(model, build))
    hint = f"for {model.name} there is: {goals}" if goals else ""
    raise FstlangError(f"the steps to {to} need {needed}, and {model.name} is {model.noun}", hint=hint)
