"""Spellers as a kind of model."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from fstlang.models.kind import Kind

if TYPE_CHECKING:
    from fstlang.base.diagnostics import Report
    from fstlang.language.syntax import Assertion, Block, Node
    from fstlang.models.evaluating import Evaluator
    from fstlang.models.speller.speller import Speller


class SpellerKind(Kind["Speller"]):
    name = keyword = "speller"
    command = "correct"

    def model_class(self) -> type[Speller]:
        from fstlang.models.speller.speller import Speller

        return Speller

    def read_declaration(self, block: Block, report: Report) -> Node:
        from fstlang.models.speller.declaration import read_speller

        return read_speller(block, report)

    def test(self, model: Speller, assertion: Assertion) -> str:
        from fstlang.models.speller.testing import fault_in_speller

        return fault_in_speller(assertion, model)

    def answer(self, model: Speller, text: str) -> Iterable[object]:
        from fstlang.models.speller.answering import correction_of

        return [correction_of(model, text)]

    def answer_in_detail(self, model: Speller, text: str) -> Iterable[object]:
        from fstlang.models.speller.answering import correction_of

        return [correction_of(model, text, is_explained=True)]

    def evaluator(self) -> Evaluator:
        from fstlang.models.speller.answering import EVALUATOR

        return EVALUATOR
