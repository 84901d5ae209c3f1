"""Finding the entries of a machine among words. An entry may be several words long."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Mapping
from functools import lru_cache

from fstlang.base.diagnostics import MoreResults, display_width
from fstlang.base.model import require, stored_texts
from fstlang.fst.transducer import Transducer
from fstlang.text.analysis import REMEMBERED_WORDS
from fstlang.text.units import Words

# A machine with a loop could go on matching for ever, from every word.
LONGEST_ENTRY = 50


class Gazetteer:
    def __init__(self, machine: Transducer) -> None:
        self.machine = machine
        self.holds: Callable[[str], bool] = lru_cache(REMEMBERED_WORDS)(self._holds)
        self._begins: Callable[[str], bool] = lru_cache(REMEMBERED_WORDS)(lambda text: machine.parser.may_begin(text))

    def _holds(self, text: str) -> bool:
        return bool(self.machine.parser.texts(text, 1))

    def lengths(self, words: Words, start: int) -> list[int]:
        """How many words each entry that starts here takes up, the shortest first."""
        found: list[int] = []
        texts = [words[start]] if words[start] else []
        for end in range(start + 1, min(start + LONGEST_ENTRY, len(words)) + 1):
            if not (texts := list(filter(self._begins, texts))):
                break
            found += [end - start] * any(map(self.holds, texts))
            if end == len(words) or not words[end]:
                break
            gaps = (" ", "") if _may_touch(words[end - 1][-1], words[end][0]) else (" ",)
            texts = [text + gap + words[end] for text in texts[:LONGEST_ENTRY] for gap in gaps]
        else:
            if any(map(self._begins, texts)):
                notice = f"{self.machine.name} is matched only up to the limit of {LONGEST_ENTRY} words in an entry"
                warnings.warn(notice, MoreResults, stacklevel=2)
        return found

    def marks(self, words: Words) -> list[str | None]:
        """B, I or None for each word, by the longest entries from the left."""
        marks: list[str | None] = []
        while len(marks) < len(words):
            lengths = self.lengths(words, len(marks))
            marks += ["B", *"I" * (lengths[-1] - 1)] if lengths else [None]
        return marks


def _may_touch(last: str, first: str) -> bool:
    """Whether a tokeniser may have split one written word here: at punctuation, or in a script without spaces."""
    return not (last + first).isalnum() or display_width(last + first) > 2


def gazetteers_record(gazetteers: Mapping[str, Gazetteer]) -> list[object]:
    return [list(gazetteers), [gazetteer.machine for gazetteer in gazetteers.values()]]


def stored_gazetteers(record: list[list[Transducer]]) -> dict[str, Gazetteer]:
    names, machines = record
    require(all(isinstance(machine, Transducer) for machine in machines), "a gazetteer is malformed")
    return dict(zip(stored_texts(names), map(Gazetteer, machines), strict=True))
