"""Passing a stream through one stage of a pipeline, in constant memory and with an answer at each NUL."""

import re
from collections.abc import Callable, Iterable, Iterator

from fstlang.base import limits
from fstlang.base.diagnostics import FstlangError
from fstlang.text.streams.syntax import BLANK

# It takes bytes, and whether they are the last before a NUL or the end. See _apertium.pyx for what it gives.
Stage = Callable[[bytes, bool], tuple[bytes, int, int]]

PIECE = 1 << 15  # characters
SHORT = 1 << 12  # bytes, which cost little to read again
_BEFORE_OPEN_BLANK = re.compile(rf"(?:[^\\\[]++|\\.|{BLANK})*+".encode(), re.DOTALL)
_REST_OF_SUPERBLANK = re.compile(rb"(?:[^\\\]]++|\\.)*+", re.DOTALL)
_FAULTS = {
    "[": "this [ opens a blank that is not closed",
    "^": "this ^ opens a unit that is not closed",
    "\\": "nothing follows this backslash",
}


def through(stage: Stage, texts: Iterable[str], name: str, *, is_parsing: bool = False) -> Iterator[bytes]:
    """The output, as soon as it is known. `name` is the input's, for an error."""
    feeder = _Feeder(stage, name, is_parsing)
    for text in texts:
        for start in range(0, len(text), PIECE):
            piece = text[start : start + PIECE].encode()
            *ended, rest = piece.split(b"\0") if b"\0" in piece else [piece]
            for part in ended:
                yield from feeder.take(part, is_last=True)
                yield b"\0"
            yield from feeder.take(rest, is_last=False)
    yield from feeder.take(b"", is_last=True)


class _Feeder:
    def __init__(self, stage: Stage, name: str, is_parsing: bool) -> None:
        self._stage, self._name, self._is_parsing = stage, name, is_parsing
        self._held, self._tried, self._line = b"", 0, 1
        self._open_since = 0  # the line of a superblank that is too long to hold, and is passing through

    def take(self, data: bytes, *, is_last: bool) -> Iterator[bytes]:
        self._held += data
        if self._open_since:
            yield self._pass_superblank(is_last)
        # Without waiting for more, an undecided match would take quadratic time.
        if self._open_since or (not is_last and self._tried > SHORT and len(self._held) < 2 * self._tried):
            return
        yield from self._feed(len(self._held), is_last)
        if len(self._held) > 4 * limits.MAX_MATCH_BYTES:
            yield from self._feed(_end_of(_BEFORE_OPEN_BLANK, self._held), True)
            if self._held.startswith(b"["):
                self._open_since = self._line
                yield self._pass_superblank(False)
        self._tried = len(self._held)

    def _feed(self, length: int, is_last: bool) -> Iterator[bytes]:
        while length:
            output, done, fault = self._stage(self._held[:length], is_last)
            yield output
            self._drop(done)
            if fault >= 0:
                sign = chr(self._held[fault - done])
                raise self._error(sign, self._line)
            length -= done
            if not done or (not is_last and length <= SHORT):
                break

    def _pass_superblank(self, is_last: bool) -> bytes:
        end = _end_of(_REST_OF_SUPERBLANK, self._held)
        if self._held.startswith(b"]", end):
            end, self._open_since, self._tried = end + 1, 0, 0
        elif is_last:
            raise self._error("[", self._open_since)
        passed = self._held[:end]
        self._drop(end)
        return passed

    def _drop(self, count: int) -> None:
        self._line += self._held.count(b"\n", 0, count)
        self._held = self._held[count:]

    def _error(self, sign: str, line: int) -> FstlangError:
        message = _FAULTS.get(sign, f"this {sign} has no backslash before it")
        hint = "a unit is ^lemma<tag>$ and a blank is [...]; write a backslash before a sign that is meant as text"
        if self._is_parsing:
            message += ", or stands in a stream that has been analysed" if sign == "^" else ""
            hint = "apertium-destxt makes a stream of plain text; `parse --text` reads plain text as it is"
        return FstlangError(message, f"{self._name}:{line}", hint)


def _end_of(pattern: re.Pattern[bytes], data: bytes) -> int:
    found = pattern.match(data)
    assert found
    return found.end()
