"""Taggers as a kind of model."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from fstlang.base.diagnostics import FstlangError, Report
from fstlang.io.outputs import FileFormat
from fstlang.models.kind import Kind, View

if TYPE_CHECKING:
    from pydot import Dot

    from fstlang.base.model import Record
    from fstlang.language.syntax import Assertion, Block, Node
    from fstlang.models.evaluating import Evaluator
    from fstlang.models.tagger.tagger import Tagger
    from fstlang.workbench.explain.explanation import Explanation


class TaggerKind(Kind["Tagger"]):
    name = keyword = "tagger"
    words = ("remove", "select")
    header_words = ("unnormalized",)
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
        """The right side is the tags, or word/TAG, or the analyses, or for spans their brackets."""
        from fstlang.text.spans import NO_TAG, bracketed

        words = tested_sentence(assertion, '"I can book" -> "PRP MD VB"').split()
        readings = model.analyse(words)
        tags = [reading.tag for reading in readings]
        forms = [
            " ".join(f"{word}/{tag}" for word, tag in zip(words, tags, strict=True)),
            " ".join(tags),
            " ".join(reading.analysis or reading.tag for reading in readings),
            *([bracketed(words, model.chunks(words))] if model.marks_spans else []),
        ]
        if assertion.kind == "->":
            holds = all(" ".join(expected.split()) in forms for expected in assertion.lowers)
        else:
            holds = (NO_TAG not in tags) == (assertion.kind == "accept")
        return "" if holds else f"the tags are {forms[0]}"

    def picture(self, model: Tagger, view: View) -> Dot:
        from fstlang.models.tagger.drawing import tagger_picture

        return tagger_picture(model, view.sentence)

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
        from fstlang.models.tagger.evaluator import evaluator_for, measure_tagger

        return evaluator_for(measure_tagger)


def tested_sentence(assertion: Assertion, example: str) -> str:
    """The left side of a test of a tagger or a chunker. It is split at spaces, not by a tokenizer."""
    if assertion.kind not in ("->", "accept", "reject"):
        raise FstlangError("this model is tested with ->, accept and reject", hint=f"as in: {example}")
    return (assertion.uppers or assertion.lowers)[0]
