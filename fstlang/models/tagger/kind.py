"""Taggers as a kind of model."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from fstlang.io.outputs import FileFormat
from fstlang.models.kind import Kind, View

if TYPE_CHECKING:
    from pydot import Dot

    from fstlang.base.diagnostics import Report
    from fstlang.base.model import Record
    from fstlang.language.syntax import Assertion, Block, Node
    from fstlang.models.evaluating import Evaluator
    from fstlang.models.tagger.tagger import Tagger
    from fstlang.workbench.explain.explanation import Explanation


class TaggerKind(Kind["Tagger"]):
    name = keyword = "tagger"
    words = ("remove", "select")
    command = "tag"
    views = ("sentence",)
    exports = (FileFormat("fstl", (".fstl", ".txt")),)

    def model_class(self) -> type[Tagger]:
        from fstlang.models.tagger.tagger import Tagger

        return Tagger

    def stored_class(self, record: Record) -> type[Tagger]:
        from fstlang.models.tagger.methods import METHODS

        return METHODS[record["method"]]

    def read_declaration(self, block: Block, report: Report) -> Node:
        from fstlang.models.tagger.sources.declaration import read_tagger

        return read_tagger(block)

    def test(self, model: Tagger, assertion: Assertion) -> str:
        from fstlang.models.tagger.testing import fault_in_tagger

        return fault_in_tagger(assertion, model)

    def picture(self, model: Tagger, view: View) -> Dot:
        from fstlang.models.tagger.drawing import tagger_picture

        return tagger_picture(model, sentence=view.sentence)

    def explain(self, model: Tagger, text: str) -> Explanation:
        from fstlang.models.tagger.tables import explain_tags

        return explain_tags(model, text)

    def export(self, model: Tagger, format_name: str) -> bytes:
        from fstlang.models.tagger.exports import write

        return write(model)

    def answer(self, model: Tagger, text: str) -> Iterable[object]:
        from fstlang.models.tagger.answering import answer_text

        return answer_text(model, text)

    def answer_in_detail(self, model: Tagger, text: str) -> Iterable[object]:
        from fstlang.models.tagger.answering import explained, sentences_of

        return explained(model, sentences_of(text))

    def evaluator(self) -> Evaluator:
        from fstlang.models.tagger.evaluator import EVALUATOR

        return EVALUATOR
