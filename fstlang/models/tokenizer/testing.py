"""The lines of a test block, for a tokenizer."""

from fstlang.base.diagnostics import FstlangError
from fstlang.language.syntax import Assertion
from fstlang.text.tokenizer import Tokenizer


def fault_in_tokenizer(assertion: Assertion, tokenizer: Tokenizer) -> str:
    if assertion.kind != "->":
        hint = 'write the text and its sentences: "Go. Now!" -> "Go .", "Now !"'
        raise FstlangError("a tokenizer is tested with ->", hint=hint)
    found = tuple(map(" ".join, tokenizer.words(assertion.uppers[0])))
    return "" if found == assertion.lowers else "it splits as " + ", ".join(f'"{sentence}"' for sentence in found)
