"""`explain`, for any kind of model. A transducer is explained by its parts, so it needs its sources."""

from __future__ import annotations

from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from fstlang.base.diagnostics import FstlangError
from fstlang.base.model import Model
from fstlang.fst.table import Side
from fstlang.fst.transducer import Transducer
from fstlang.models.kind import Kind
from fstlang.models.registry import kind_of
from fstlang.workbench.explain.explanation import Explanation
from fstlang.workbench.explain.words import WordExplainer
from fstlang.workbench.structure import GrammarStructure

if TYPE_CHECKING:
    from fstlang.language.build import Build
    from fstlang.language.syntax import Definition

_DISSECTED: WeakKeyDictionary[Definition, Model] = WeakKeyDictionary()


def dissected(build: Build, definition: Definition) -> Model:
    from fstlang.workbench.structure_builder import structure_of

    if definition not in _DISSECTED:
        model = build.compiler.model(definition)
        _DISSECTED[definition] = structure_of(build, definition) if model.kind == Transducer.kind else model
    return _DISSECTED[definition]


def explain_with(model: Model, text: str, expected: str | None = None, side: Side | None = None) -> Explanation:
    if isinstance(model, GrammarStructure):
        return WordExplainer(model).explain(text, expected, side)
    kind = kind_of(model)
    if not kind.offers(Kind.explain) or expected is not None:
        hint = (
            "give one input, in quotes if it has spaces"
            if kind.offers(Kind.explain)
            else f"see `fstlang {kind.command} --help`"
        )
        raise FstlangError(f"{model.name} is {model.noun}, for which this cannot be explained", hint=hint)
    return kind.explain(model, text)


def explain(
    build: Build,
    text: str,
    expected: str | None = None,
    *,
    side: Side | None = None,
    definition: Definition | None = None,
) -> Explanation:
    """For a word, an analysis, an analysis and the word expected for it, or a sentence."""
    return explain_with(dissected(build, definition or build.chosen), text, expected, side)
