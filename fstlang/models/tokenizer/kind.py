"""Tokenizers as a kind of model."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fstlang.models.kind import Kind

if TYPE_CHECKING:
    from fstlang.base.diagnostics import Report
    from fstlang.language.syntax import Assertion, Block, Node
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
