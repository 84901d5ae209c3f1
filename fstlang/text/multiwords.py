"""Dictionary matching of multiwords: entries of a lexicon that take up several tokens.

A run of words is extended only while it is a prefix of an entry, so each start takes O(the longest entry) lookups.
"""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, partial

from fstlang.base.diagnostics import MoreResults, display_width
from fstlang.base.model import require, stored_texts
from fstlang.fst.transducer import Transducer
from fstlang.text.analysis import REMEMBERED_WORDS
from fstlang.text.units import Words

# A machine with a loop could go on matching for ever, from every word.
LONGEST_ENTRY = 50
MOST_SPELLINGS = 50  # of one run of words


def multiwords(
    words: Words, start: int, may_go_on: Callable[[str], bool], gaps: Callable[[int], Sequence[str]] = lambda _: [" "]
) -> Iterator[tuple[int, str]]:
    """The end and the text of ever longer runs of two or more words from `start`, for the caller to look up.

    A text is extended only if an entry `may_go_on` from it. `gaps` gives what may stand before the word at an index.
    """
    texts = [words[start]]
    for end in range(start + 1, len(words)):
        if not (texts := list(filter(may_go_on, texts))[:MOST_SPELLINGS]):
            return
        texts = [text + gap + words[end] for text in texts for gap in gaps(end)]
        for text in texts:
            yield end + 1, text


class Gazetteer:
    """The strings of a machine, however a tokeniser split them."""

    def __init__(self, machine: Transducer) -> None:
        self.machine = machine
        self.holds = lru_cache(REMEMBERED_WORDS)(lambda text: bool(machine.parser.texts(text, 1)))
        self.begins = lru_cache(REMEMBERED_WORDS)(lambda text: machine.parser.may_begin(text))

    def lengths(self, words: Words, start: int) -> list[int]:
        """How many words each entry that starts here takes up, the shortest first."""
        if not (words[start] and self.begins(words[start])):
            return []
        found = {1} if self.holds(words[start]) else set()
        for end, text in multiwords(words, start, self.begins, partial(_gaps_before, words)):
            if end - start > LONGEST_ENTRY and self.begins(text):
                notice = f"{self.machine.name} is matched only up to the limit of {LONGEST_ENTRY} words in an entry"
                warnings.warn(notice, MoreResults, stacklevel=2)
                break
            if self.begins(text) and self.holds(text):
                found.add(end - start)
        return sorted(found)

    def marks(self, words: Words) -> list[str | None]:
        """B, I or None for each word, by the longest entries from the left."""
        marks: list[str | None] = []
        while len(marks) < len(words):
            lengths = self.lengths(words, len(marks))
            marks += ["B", *"I" * (lengths[-1] - 1)] if lengths else [None]
        return marks


def _gaps_before(words: Words, at: int) -> Sequence[str]:
    """A tokeniser may have split one written word at punctuation, or in a script without spaces. A chunk ends a run."""
    if not words[at]:
        return ()
    seam = words[at - 1][-1] + words[at][0]
    return (" ", "") if not seam.isalnum() or display_width(seam) > 2 else (" ",)


def gazetteers_record(gazetteers: Mapping[str, Gazetteer]) -> list[object]:
    return [list(gazetteers), [gazetteer.machine for gazetteer in gazetteers.values()]]


def stored_gazetteers(record: list[list[Transducer]]) -> dict[str, Gazetteer]:
    names, machines = record
    require(all(isinstance(machine, Transducer) for machine in machines), "a gazetteer is malformed")
    return dict(zip(stored_texts(names), map(Gazetteer, machines), strict=True))
