"""A morphology's analyses as a tagger sees them."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from fstlang.base.host import public
from fstlang.base.model import require
from fstlang.fst.transducer import Transducer
from fstlang.text.analysis import Morphology

REMEMBERED_WORDS = 200_000


@public
class Reading(NamedTuple):
    """`fox+N+PL` has the lemma `fox` and the tag `+N+PL`. A reading from a list of words has a tag only."""

    tag: str
    lemma: str = ""
    analysis: str = ""


class Analyser:
    def __init__(self, morphology: Transducer) -> None:
        self.morphology = morphology
        self._analysed = Morphology(morphology)
        self.tags = sorted(self._analysed.tag_set.declared)
        self.parts = self._analysed.tag_set.tags_in
        self.readings: Callable[[str], tuple[Reading, ...]] = lru_cache(REMEMBERED_WORDS)(self._readings)

    def _readings(self, word: str) -> tuple[Reading, ...]:
        return tuple(
            Reading("".join(tags) or text, lemma, text) for text, lemma, tags, _ in self._analysed.analyses(word)
        )


def stored_morphology(value: object) -> Analyser | None:
    require(value is None or isinstance(value, Transducer), "a morphology is malformed")
    return Analyser(value) if isinstance(value, Transducer) else None
