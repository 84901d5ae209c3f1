"""The units of running text that every model and every output format shares."""

from collections.abc import Sequence
from typing import NamedTuple

from fstlang.base.host import public

Words = Sequence[str]


@public
class Token(NamedTuple):
    """A stretch of a text, with its offsets in characters."""

    text: str
    start: int
    end: int


@public
class TokenMatch(NamedTuple):
    """The tokens that a pattern matched, with spaces between them. A group that took no token is None."""

    text: str
    start: int
    end: int
    groups: tuple[Token | None, ...]


@public
class Unit(NamedTuple):
    """A token with its analyses, the best first. An unknown word has none."""

    text: str
    start: int
    end: int
    analyses: tuple[str, ...]


class Sentence(NamedTuple):
    text: str  # as it was written, from its first token to its last
    tokens: list[Token]  # their offsets count from the start of the whole input

    @property
    def words(self) -> list[str]:
        return [token.text for token in self.tokens]


class Cohort(NamedTuple):
    """An input with all its results, as Constraint Grammar calls a word with its readings."""

    form: str
    results: Sequence[tuple[str, float]]  # each with its weight, the best first
    has_more: bool = False  # some were left out
