"""A grammar seen as alternatives, each of them morphotactics with rules above and below."""

from collections.abc import Iterator
from itertools import dropwhile
from typing import NamedTuple

from fstlang.base import limits
from fstlang.fst.algebra.optimization import trim
from fstlang.fst.rules.twolevel.constraints import TwoLevelRules
from fstlang.fst.table import ArcTable
from fstlang.workbench.paths import between
from fstlang.workbench.structure import Component


class Pipeline(NamedTuple):
    core: Component
    above: tuple[Component, ...] = ()
    below: tuple[Component, ...] = ()  # up to the last that may take a word away
    wrappers: tuple[Component, ...] = ()  # what may yet take some of its words away


def pipelines_of(root: Component) -> list[Pipeline]:
    found: list[Pipeline] = []
    pending = [Pipeline(root)]
    while pending:
        pipeline = pending.pop()
        inner = list(_opened(pipeline)) if len(found) + len(pending) < limits.MAX_PIPELINES else []
        pending += inner[::-1]
        found += [] if inner else [pipeline]
    return found


def _opened(pipeline: Pipeline) -> Iterator[Pipeline]:
    core, above, below, wrappers = pipeline
    is_transparent = core.kind in ("inverse", "projection", "plain_flags", "wrapper") and not (above or below)
    if core.kind == "filter" or is_transparent:
        yield Pipeline(core.children[0], above, below, (*wrappers, core))
    elif core.kind == "cascade":
        if (at := first_lexicon(core)) is not None:
            later = tuple(dropwhile(lambda stage: stage.is_total, reversed((*core.children[at + 1 :], *below))))
            yield Pipeline(core.children[at], (*above, *core.children[:at]), later[::-1], (*wrappers, core))
    elif (core.is_choice or core.kind == "preference") and any(p.children and p.kind != "network" for p in core.walk()):
        # A choice among plain networks and lexicons would itself be morphotactics, and stay whole.
        yield from (Pipeline(child, above, below, (*wrappers, core)) for child in core.children)


def first_lexicon(cascade: Component) -> int | None:
    return next((at for at, stage in enumerate(cascade.children) if not stage.is_rule), None)


def applied(stage: Component, table: ArcTable) -> ArcTable:
    """The table composed with the stage; trim, but not optimized."""
    if isinstance(stage.machine, TwoLevelRules):
        return trim(stage.machine.apply(table))
    return between(table, stage.table, None)
