"""What a tokenizer answers for a text."""

from typing import NamedTuple

from fstlang.text.tokenizer import Tokenizer
from fstlang.text.units import Sentence


class TokenizedText(NamedTuple):
    sentences: list[Sentence]
    with_offsets: bool = False


class TokenLines(NamedTuple):
    """The tokens of a text without their offsets, which a kernel finds much faster."""

    tokenizer: Tokenizer
    text: str
    fold_case: bool
