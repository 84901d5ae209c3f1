"""Chunkers as a kind of model."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from fstlang.models.kind import Kind, View

if TYPE_CHECKING:
    from pydot import Dot

    from fstlang.base.diagnostics import Report
    from fstlang.language.syntax import Assertion, Block, Node
    from fstlang.models.chunker.chunker import Chunker
    from fstlang.models.evaluating import Evaluator
    from fstlang.workbench.explain.explanation import Explanation


class ChunkerKind(Kind["Chunker"]):
    name = keyword = "chunker"
    members = "rules"
    command = "tag"

    def model_class(self) -> type[Chunker]:
        from fstlang.models.chunker.chunker import Chunker

        return Chunker

    def read_declaration(self, block: Block, report: Report) -> Node:
        from fstlang.models.chunker.declaration import read_chunker

        return read_chunker(block)

    def test(self, model: Chunker, assertion: Assertion) -> str:
        from fstlang.models.chunker.testing import fault_in_chunker

        return fault_in_chunker(assertion, model)

    def picture(self, model: Chunker, view: View) -> Dot:
        from fstlang.models.chunker.drawing import chunker_picture

        return chunker_picture(model)

    def explain(self, model: Chunker, text: str) -> Explanation:
        from fstlang.models.chunker.explaining import explain_chunks

        return explain_chunks(model, text)

    def answer(self, model: Chunker, text: str) -> Iterable[object]:
        from fstlang.models.chunker.answering import answer_text

        return answer_text(model, text)

    def evaluator(self) -> Evaluator:
        from fstlang.models.chunker.answering import measure
        from fstlang.models.tagger.evaluator import evaluator_for

        return evaluator_for(measure)
