"""N-gram models as a kind of model."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from fstlang.base.diagnostics import printable
from fstlang.io.outputs import FileFormat
from fstlang.models.kind import Kind, View

if TYPE_CHECKING:
    from pydot import Dot

    from fstlang.base.diagnostics import Report
    from fstlang.language.syntax import Assertion, Block, Node
    from fstlang.models.evaluating import Evaluator
    from fstlang.models.ngram.model import NgramModel

COUNTS = FileFormat("counts", (".tsv", ".counts", ".txt"))


class NgramKind(Kind["NgramModel"]):
    name = keyword = "ngram"
    command = "score"
    views = ("word", "expand")
    exports = (FileFormat("arpa", (".arpa", ".lm", ".txt")), COUNTS)

    def model_class(self) -> type[NgramModel]:
        from fstlang.models.ngram.model import NgramModel

        return NgramModel

    def read_declaration(self, block: Block, report: Report) -> Node:
        from fstlang.models.ngram.declaration import read_ngram

        return read_ngram(block, report)

    def test(self, model: NgramModel, assertion: Assertion) -> str:
        from fstlang.models.ngram.testing import fault_in_ngram

        return fault_in_ngram(assertion, model)

    def samples(self, model: NgramModel, count: int) -> list[str]:
        return [printable(" ".join(words)) for words in model.sample(count, 0)]

    def picture(self, model: NgramModel, view: View) -> Dot:
        from fstlang.models.ngram.drawing import ngram_picture

        return ngram_picture(model, word=view.word, expand=view.expand)

    def export(self, model: NgramModel, format_name: str) -> bytes:
        from fstlang.models.ngram import arpa, tables

        return arpa.write(model) if format_name == "arpa" else tables.counts_file(model)

    def answer(self, model: NgramModel, text: str) -> Iterable[object]:
        from fstlang.models.ngram.answering import LineScores

        return [LineScores(model, text + "\n")]

    def answer_in_detail(self, model: NgramModel, text: str) -> Iterable[object]:
        from fstlang.models.ngram.answering import LineScores

        return [LineScores(model, text + "\n", is_explained=True)]

    def evaluator(self) -> Evaluator:
        from fstlang.models.ngram.answering import EVALUATOR

        return EVALUATOR
