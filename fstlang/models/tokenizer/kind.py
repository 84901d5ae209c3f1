"""Tokenizers as a kind of model."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from fstlang.models.kind import Kind

if TYPE_CHECKING:
    from fstlang.base.diagnostics import Report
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
        from fstlang.models.tokenizer.testing import fault_in_tokenizer

        return fault_in_tokenizer(assertion, model)

    def answer(self, model: Tokenizer, text: str) -> Iterable[object]:
        from fstlang.io.running_text import split_text
        from fstlang.models.tokenizer.answering import TokenizedText

        return [TokenizedText(split_text(text, 0, model))]

    def evaluator(self) -> Evaluator:
        from fstlang.models.tokenizer.answering import EVALUATOR

        return EVALUATOR
