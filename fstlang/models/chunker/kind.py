"""Chunkers as a kind of model."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from fstlang.models.kind import Kind, View
from fstlang.models.tagger.kind import tested_sentence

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
        """The right side is the sentence with its brackets, or its BIO labels, or all of its relations."""
        from fstlang.models.chunker.answering import chunked_line

        found = chunked_line(model, tested_sentence(assertion, '"the/DT cat/NN sat/VBD" -> "[NP the cat] sat"'))
        if assertion.kind == "->":
            expected = {" ".join(text.split()) for text in assertion.lowers}
            holds = expected - {str(found), " ".join(found.labels)} in (set(), set(found.statements))
        else:
            holds = bool(found.relations if model.relations else found.chunks) == (assertion.kind == "accept")
        return "" if holds else "; ".join([f"the chunks are {found}", *found.statements])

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
