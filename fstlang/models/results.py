"""Results that belong to no one kind of model. Each kind has its own in its `answering.py`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import floor, inf
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from fstlang.base.diagnostics import Diagnostic
    from fstlang.text.units import Token, TokenMatch

NO_RESULT = "+?"
Rows = list[list[str]]


class Tables(NamedTuple):
    """Any report: tables or texts, with an empty line between each two, and the same facts by name."""

    parts: Sequence[Rows | str]
    facts: Mapping[str, object]


def named_figures(figures: Mapping[str, float]) -> Tables:
    rounded = {name: round(value, 2) for name, value in figures.items()}
    return Tables([[[name, str(value)] for name, value in rounded.items()]], rounded)


class SampleSentence(NamedTuple):
    text: str


class Matches(NamedTuple):
    matches: Sequence[tuple[Token | TokenMatch, str, int]]  # a match, a text that holds it, and that text's offset


class Findings(NamedTuple):
    diagnostics: list[Diagnostic]
    lists_all: bool = False  # however many are alike


def probability_text(log_probability: float, digits: int = 6) -> str:
    """Even of a number too small or too large for a float."""
    if abs(log_probability) < 300 or log_probability == -inf:
        return f"{10**log_probability:.{digits}g}"
    exponent = floor(round(log_probability, 6))  # or 9.999999 would be written as 10
    return f"{10 ** (log_probability - exponent):.{digits}g}e{exponent}"
