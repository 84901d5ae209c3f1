"""Composing the letters in other tools' grammars, so that `ö` is one letter however its file spells it.

Full NFC would change what such a grammar means: it reorders marks, and it hides a mark from a rule that names it.
So only letters that get shorter are composed, and never with a mark that some file of the grammar uses on its own.
"""

import re

from fstlang.base.diagnostics import Source
from fstlang.base.symbols import is_mark, nfc


class Letters:
    def __init__(self, kept_apart: frozenset[str]) -> None:
        self._kept_apart = kept_apart
        self._composed: set[str] = set()
        self._lone: set[str] = set()

    @property
    def wrongly_composed(self) -> frozenset[str]:
        """Known only once all files are read. If there are any, the grammar must be read again with them kept apart."""
        return frozenset(self._composed & self._lone)

    def composed(self, source: Source) -> Source:
        if source.text.isascii():
            return source
        others = source.text.encode(errors="replace").translate(None, bytes(range(128))).decode()  # most is ASCII
        joining = "".join(c for c in set(others) if is_mark(c) or "\u1161" <= c <= "\u11c2")
        if not joining:
            return source

        def compose(letter: re.Match[str]) -> str:
            base, marks = letter[1], letter[2]
            if not base.isalpha():
                if not re.match(r"\s*[!#]", source.text[source.text.rfind("\n", 0, letter.start()) + 1 : letter.end()]):
                    self._lone.update(marks)
            elif len(short := nfc(letter[0])) < len(letter[0]) and self._kept_apart.isdisjoint(marks):
                self._composed.update(set(marks).difference(short))
                return short
            return letter[0]

        return source.with_text(re.sub(f"([^{joining}])([{joining}]+)", compose, source.text))
