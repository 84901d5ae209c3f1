"""A morphology's analyses as a tagger sees them."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from fstlang.automata.transducer import Transducer
from fstlang.model import require

REMEMBERED_WORDS = 200_000


class Reading(NamedTuple):
    """`fox+N+PL` has the lemma `fox` and the tag `+N+PL`. A reading from a list of words has a tag only."""

    tag: str
    lemma: str = ""
    analysis: str = ""


class Analyser:
    def __init__(self, morphology: Transducer) -> None:
        self.morphology = morphology
        self.tags = sorted(morphology.tag_set.declared)
        self.parts = morphology.tag_set.tags_in
        self.readings: Callable[[str], tuple[Reading, ...]] = lru_cache(REMEMBERED_WORDS)(self._readings)

    def _readings(self, word: str) -> tuple[Reading, ...]:
        return tuple(
            Reading("".join(tags) or text, lemma, text) for text, lemma, tags, _ in self.morphology.analyses(word)
        )


def stored_morphology(value: object) -> Analyser | None:
    require(value is None or isinstance(value, Transducer), "a morphology is malformed")
    return Analyser(value) if isinstance(value, Transducer) else None
