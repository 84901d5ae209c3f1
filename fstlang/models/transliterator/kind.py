"""Transliterators as a kind of model. In all that is not here, they are machines."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, cast

from fstlang.base.diagnostics import listed
from fstlang.models.machine.kind import MachineKind

if TYPE_CHECKING:
    from pydot import Dot

    from fstlang.base.diagnostics import Diagnostic, Report
    from fstlang.fst.transducer import Transducer
    from fstlang.language.build import Build
    from fstlang.language.syntax import Assertion, Block, Node
    from fstlang.models.evaluating import Evaluator
    from fstlang.models.kind import View
    from fstlang.models.transliterator.model import Transliterator
    from fstlang.workbench.explain.explanation import Explanation

ANSWERS = 5


class TransliteratorKind(MachineKind):
    name = keyword = "transliterator"
    command = "generate"

    def model_class(self) -> type[Transliterator]:
        from fstlang.models.transliterator.model import Transliterator

        return Transliterator

    def read_declaration(self, block: Block, report: Report) -> Node:
        from fstlang.models.transliterator.declaration import read_transliterator

        return read_transliterator(block)

    def test(self, model: Transducer, assertion: Assertion) -> str:
        """An arrow points to the best results, in order."""
        if assertion.kind not in ("->", "<-", "<->"):
            return super().test(model, assertion)
        ways = [
            (">", model.generator, "generates", assertion.uppers, assertion.lowers),
            ("<", model.parser, "parses as", assertion.lowers, assertion.uppers),
        ]
        for arrow, lookup, verb, inputs, wanted in ways:
            for given in inputs if arrow in assertion.kind else ():
                if tuple(found := lookup.texts(given, len(wanted))) != wanted:
                    return f"{given} {verb} {listed(found)}"
        return ""

    def answer(self, model: Transducer, text: str) -> Iterable[object]:
        from fstlang.models.machine.answering import BothDirections

        return [
            BothDirections(text, model.parser.weighted(text, ANSWERS), model.generator.weighted(text, ANSWERS), True)
        ]

    def check(self, model: Transducer, build: Build) -> Iterable[Diagnostic]:
        return ()

    def samples(self, model: Transducer, count: int) -> list[str]:
        return []

    def picture(self, model: Transducer, view: View) -> Dot:
        from fstlang.models.transliterator.drawing import picture

        return picture(cast("Transliterator", model), view.word, expand=view.expand)

    def explain(self, model: Transducer, text: str) -> Explanation:
        from fstlang.models.transliterator.explaining import explain

        return explain(cast("Transliterator", model), text)

    def evaluator(self) -> Evaluator:
        from fstlang.models.transliterator.evaluation import EVALUATOR

        return EVALUATOR
