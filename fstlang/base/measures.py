"""Accuracy, precision, recall and F1, as fractions of 1."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from fstlang.base.host import public


@public
class Share(NamedTuple):
    """How many of some things were right."""

    right: int
    total: int

    @property
    def value(self) -> float:
        """As a fraction of 1."""
        return self.right / self.total if self.total else 0.0


@public
class Overlap(NamedTuple):
    """Of the things found and the things wanted."""

    right: int
    found: int
    wanted: int

    @staticmethod
    def of(pairs: Iterable[tuple[Iterable[Hashable], Iterable[Hashable]]]) -> Overlap:
        """From what was found and what was wanted, text by text."""
        sets = ((set(found), set(wanted)) for found, wanted in pairs)
        return Overlap.summed(Overlap(len(found & wanted), len(found), len(wanted)) for found, wanted in sets)

    @staticmethod
    def summed(parts: Iterable[Overlap]) -> Overlap:
        return Overlap(*map(sum, zip((0, 0, 0), *parts, strict=True)))

    @property
    def precision(self) -> float:
        """The share of those found that were wanted."""
        return Share(self.right, self.found).value

    @property
    def recall(self) -> float:
        """The share of those wanted that were found."""
        return Share(self.right, self.wanted).value

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall."""
        return Share(2 * self.right, self.found + self.wanted).value
