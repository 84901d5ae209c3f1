"""What a speller answers with, and how its answers keep the typed word's capitals."""

from collections.abc import Iterable
from math import inf, log
from typing import NamedTuple

from fstlang.base.host import public
from fstlang.base.symbols import Inventory, is_mark

_WITHIN_WORDS = "'’-\u200c\u200d"


@public
class Candidate(NamedTuple):
    """A word that may have been meant."""

    word: str
    channel: float  # P(typed | word)
    prior: float  # P(word)

    @property
    def probability(self) -> float:
        """The channel times the prior."""
        return self.channel * self.prior

    @property
    def cost(self) -> float:
        """The negative natural logarithm of the probability."""
        return -log(self.probability) if self.probability else inf


@public
class Correction(NamedTuple):
    """What was typed from `start` up to `end`, and the `word` that replaces it."""

    typed: str
    start: int
    end: int
    word: str
    candidates: list[Candidate]  # as they rank without context


def corrected(text: str, corrections: Iterable[Correction]) -> str:
    pieces, done = [], 0
    for correction in corrections:
        pieces += [text[done : correction.start], correction.word]
        done = correction.end
    return "".join([*pieces, text[done:]])


def folded(text: str) -> str:
    """In lower case, letter for letter."""
    return text.lower() if text.isascii() else text.replace("İ", "i").replace("Σ", "σ").replace("’", "'").lower()


def inventory_for(letters: Iterable[str]) -> Inventory:
    """Splits text as a machine with those letters does: a mark that stands alone there is a letter of its own."""
    return Inventory(letter for letter in letters if len(letter) == 1 and is_mark(letter))


def in_case_of(typed: str, word: str) -> str:
    if "’" in typed:
        word = word.replace("'", "’")
    if len(typed) > 1 and typed.isupper():
        return word.upper()
    return word[0].title() + word[1:] if typed[0].istitle() else word


def is_spelt(text: str) -> bool:
    """Whether it is made of letters, unlike a number, an address or punctuation."""
    if text.isalpha():
        return True
    is_framed = text[:1].isalpha() and text[-1] not in "-'’"
    return is_framed and all(c.isalpha() or c in _WITHIN_WORDS or is_mark(c) for c in text)
