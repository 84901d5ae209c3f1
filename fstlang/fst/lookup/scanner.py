"""Lookup as running text needs it: in any case, and by a kernel that finds where each entry ends."""

import re
from collections.abc import Callable
from functools import cached_property, partial
from unicodedata import category

from fstlang.base import limits
from fstlang.base.symbols import FIRST_SYMBOL, LINE_ENDS, UNSEEN_SPACES, is_reserved, nfc
from fstlang.fst.algebra.flags import flag_tests
from fstlang.fst.lookup._scanner import Scanner
from fstlang.fst.lookup._segmenter import Segmenter
from fstlang.fst.lookup._transitions import Transitions
from fstlang.fst.lookup.lookup import BUDGETS, CACHE_CHARACTERS, Lookup
from fstlang.fst.lookup.lookup import CACHE_BYTES as LOOKUP_CACHE_BYTES
from fstlang.fst.lookup.spellings import CaselessSpellings, Segments, Spellings
from fstlang.fst.sections import Section, section_flag
from fstlang.fst.table import ArcTable, Side

CACHE_BYTES = 40 << 20
_SIGN, _LETTER, _UNSPACED, _SPACE, _LINE_END = range(5)  # these two as in _scanner.pxd
_SECTIONS: dict[Section, int] = {"preblank": 1, "postblank": 2, "inconditional": 3}
# Thai, Lao, Myanmar, Khmer, kana and Han.
_UNSPACED_SCRIPTS = (
    ("\u0e00", "\u0eff"),
    ("\u1000", "\u109f"),
    ("\u1780", "\u17ff"),
    ("\u3005", "\u30ff"),
    ("\u31f0", "\u31ff"),
    ("\u3400", "\u9fff"),
    ("\uf900", "\ufaff"),
    ("\uff66", "\uff9f"),
    ("\U00020000", "\U0003ffff"),
)
_MODIFIERS = re.compile("[\u02c2-\u02ff\ua789\ua78a]")  # symbols to Unicode, but letters in many alphabets
_JOINERS = "\u200c\u200d"


def _kind_of(character: str, word_letters: str | None, lenient: bool) -> int:
    if character.isspace() or character in UNSEEN_SPACES:
        return _LINE_END if character in LINE_ENDS else _SPACE
    is_letter = character.isalpha() or character.isdecimal() or character in (word_letters or "")
    if word_letters is not None and not lenient:
        return _LETTER if is_letter else _SIGN
    if character.isalpha() and any(first <= character <= last for first, last in _UNSPACED_SCRIPTS):
        return _UNSPACED
    is_letter |= category(character) in ("Mn", "Mc", "Nl") or bool(_MODIFIERS.match(character))
    return _LETTER if is_letter or (lenient and character in _JOINERS) else _SIGN


def exact_scanner(lookup: Lookup, *, words: bool) -> Scanner:
    """A kernel for one caller, which reads text as that lookup does. Without `words`, a match may end anywhere."""

    def fresh_parts() -> tuple[Transitions, Segmenter, Callable[[int], int]]:
        transitions, segments = lookup.fresh_caches()

        def kind_of(letter: int) -> int:
            return _LETTER if words and _kind_of(nfc(segments.texts[letter])[0], None, True) == _LETTER else _SIGN

        return transitions, segments.segmenter, kind_of

    return Scanner(fresh_parts, LOOKUP_CACHE_BYTES, CACHE_CHARACTERS, limits.MAX_MATCH_BYTES, False, 0, b"")


class CaselessLookup(Lookup):
    """With `word_letters` a match ends as in lt-proc, and else as in hfst-proc. `CaselessSpellings` has `lenient`."""

    def __init__(self, table: ArcTable, reads: Side, word_letters: str | None, *, lenient: bool) -> None:
        self._lenient, self._word_letters = lenient, word_letters
        super().__init__(table, reads)

    @cached_property
    def _spellings(self) -> Spellings:
        is_open = self.table.is_open_on(self.reads)
        return CaselessSpellings(self.symbols_read(), is_open=is_open, lenient=self._lenient)

    def scanner(self, spelling: Callable[[str], str] = str, folding_mark: bytes = b"") -> Scanner:
        """A kernel for one caller. It writes each symbol of a result by its `spelling`.

        A path writes the `folding_mark` wherever it reads a capital as a small letter.
        """
        written = [b""] * FIRST_SYMBOL + [b"" if is_reserved(s) else spelling(s).encode() for s in self.table.alphabet]

        def fresh_parts() -> tuple[Transitions, Segmenter, Callable[[int], int]]:
            segments = Segments(self._spellings)
            transitions = Transitions(self._index, written, segments.steps.__getitem__, BUDGETS, folding_mark)
            kind_of = partial(_kind_of, word_letters=self._word_letters, lenient=self._lenient)
            return transitions, segments.segmenter, lambda letter: kind_of(nfc(segments.texts[letter])[0])

        is_lttoolbox = self._word_letters is not None
        return Scanner(
            fresh_parts, CACHE_BYTES, CACHE_CHARACTERS, limits.MAX_MATCH_BYTES, is_lttoolbox, *self._sections()
        )

    def _sections(self) -> tuple[int, bytes]:
        """The number of their feature, and the section for each number of a value; nothing if all are standard."""
        tests, _ = flag_tests(self.table)
        labels = {self.table.label_of.get(section_flag(name)): number for name, number in _SECTIONS.items()}
        found = {tests[label][1:]: number for label, number in labels.items() if label}
        if not found:
            return 0, b""
        feature, _ = min(found)
        return feature, bytes(found.get((feature, value), 0) for value in range(max(test[2] for test in tests) + 1))
