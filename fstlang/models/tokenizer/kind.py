"""Tokenizers as a kind of model."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from fstlang.base.diagnostics import FstlangError, Report
from fstlang.models.kind import Kind

if TYPE_CHECKING:
    from fstlang.language.syntax import Assertion, Block, Node
    from fstlang.models.evaluating import Evaluator
    from fstlang.text.tokenizer import Tokenizer


class TokenizerKind(Kind["Tokenizer"]):
    name = keyword = "tokenizer"
    command = "tokenize --tokenizer"

    def model_class(self) -> type[Tokenizer]:
        from fstlang.text.tokenizer import Tokenizer

        return Tokenizer

    def read_declaration(self, block: Block, report: Report) -> Node:
        from fstlang.models.tokenizer.declaration import read_tokenizer

        return read_tokenizer(block)

    def test(self, model: Tokenizer, assertion: Assertion) -> str:
        if assertion.kind != "->":
            hint = 'write the text and its sentences: "Go. Now!" -> "Go .", "Now !"'
            raise FstlangError("a tokenizer is tested with ->", hint=hint)
        found = tuple(map(" ".join, model.words(assertion.uppers[0])))
        return "" if found == assertion.lowers else "it splits as " + ", ".join(f'"{sentence}"' for sentence in found)

    def answer(self, model: Tokenizer, text: str) -> Iterable[object]:
        from fstlang.io.running_text import split_text
        from fstlang.models.tokenizer.answering import TokenizedText

        return [TokenizedText(split_text(text, 0, model))]

    def evaluator(self) -> Evaluator:
        from fstlang.models.tokenizer.evaluation import EVALUATOR

        return EVALUATOR
