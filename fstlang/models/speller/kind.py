"""Spellers as a kind of model."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from fstlang.base.diagnostics import FstlangError, Report
from fstlang.io.outputs import FileFormat
from fstlang.models.kind import Kind
from fstlang.models.speller.limits import MAX_SUGGESTIONS

if TYPE_CHECKING:
    from fstlang.language.syntax import Assertion, Block, Node
    from fstlang.models.evaluating import Evaluator
    from fstlang.models.speller.speller import Speller


class SpellerKind(Kind["Speller"]):
    name = keyword = "speller"
    command = "correct"
    exports = (FileFormat.named("zhfst"),)

    def model_class(self) -> type[Speller]:
        from fstlang.models.speller.speller import Speller

        return Speller

    def read_declaration(self, block: Block, report: Report) -> Node:
        from fstlang.models.speller.declaration import read_speller

        return read_speller(block)

    def test(self, model: Speller, assertion: Assertion) -> str:
        if assertion.kind in ("accept", "reject"):
            text = assertion.lowers[0]
            is_right = model.is_word(text) if model.is_lone_word(text) else model.correct(text) == text
            if is_right == (assertion.kind == "accept"):
                return ""
            return f"{text} is taken to be right" if is_right else f"{text} is taken for {model.correct(text)}"
        if assertion.kind != "->":
            hint = "write a mistake and its corrections, best first: teh -> the; or accept or reject a word or a text"
            raise FstlangError(f"a speller is not tested with {assertion.kind}", hint=hint)
        typed, wanted = assertion.uppers[0], assertion.lowers
        best = min(len(wanted), MAX_SUGGESTIONS)
        found = model.suggest(typed, best) if model.is_lone_word(typed) else [model.correct(typed)]
        return "" if tuple(found) == wanted else f"{typed} gives {', '.join(found) or 'nothing'}"

    def answer(self, model: Speller, text: str) -> Iterable[object]:
        from fstlang.models.speller.answering import correction_of

        return [correction_of(model, text)]

    def answer_in_detail(self, model: Speller, text: str) -> Iterable[object]:
        from fstlang.models.speller.answering import correction_of

        return [correction_of(model, text, is_explained=True)]

    def export(self, model: Speller, format_name: str) -> bytes:
        from fstlang.models.speller.archive import as_zhfst

        return as_zhfst(model)

    def evaluator(self) -> Evaluator:
        from fstlang.models.speller.evaluation import EVALUATOR

        return EVALUATOR
