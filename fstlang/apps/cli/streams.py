"""Input lines as they arrive, and output that a waiting program gets at once.

A bad line is reported by its number and gets no answer. The others are answered, and the command ends with status 1.
"""

import codecs
import io
import json
import os
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from select import select
from typing import NamedTuple

import click

from fstlang.apps.cli.common import show_warnings
from fstlang.base import limits
from fstlang.base.decoding import check_encoding, without_byte_order_marks
from fstlang.base.diagnostics import Diagnostic, FstlangError
from fstlang.base.files import inputs_of_run
from fstlang.loading.models import is_named_like_a_source

BLOCK = 1 << 20
FULL_READ = 1 << 12

_TSV_ESCAPES = str.maketrans({"\t": "\\t", "\n": "\\n", "\r": "\\r"})
# Stands for bytes that cannot be decoded. It starts with NUL, which no text holds either, so one search finds both.
_UNDECODED = "\0\udcff"
_SURELY_SHORT = limits.MAX_WORD_BYTES // 4  # characters, of up to four bytes each
_HINTS_GIVEN = "fstlang.hints_for_bad_lines"


def _mark_undecoded(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return _UNDECODED, error.end


codecs.register_error(__name__, _mark_undecoded)


class Block(NamedTuple):
    """An argument, or whole lines of standard input. It ends in a line feed."""

    text: str
    line: int | None = None  # the number of the first; None for an argument
    start: int = 0  # how many characters came before it
    run: int = 0  # the same for blocks with no bad line between them

    def place(self, index: int = 0) -> str | None:
        """Of one of its lines, counted from 0."""
        return None if self.line is None else f"<stdin>:{self.line + index}"

    @property
    def lines(self) -> list[str]:
        return self.text[:-1].split("\n")


def report_bad_line(error: FstlangError, place: str | None = None) -> None:
    """Each hint is given once. An error that no line of standard input is to blame for ends the command."""
    found = [replace(diagnostic, place=diagnostic.place or place) for diagnostic in error.diagnostics]
    if not found[0].place:
        raise error
    hints = click.get_current_context().meta.setdefault(_HINTS_GIVEN, set())
    sys.stdout.flush()
    for diagnostic in found:
        click.echo(str(replace(diagnostic, hint="") if diagnostic.hint in hints else diagnostic), err=True)
        hints.add(diagnostic.hint)


def had_bad_lines(context: click.Context) -> bool:
    return _HINTS_GIVEN in context.meta


def _answers(block: Block, answer: Callable[[str], str]) -> Iterator[str]:
    for index, line in enumerate(block.lines):
        try:
            yield answer(line)
        except FstlangError as error:
            report_bad_line(error, block.place(index))


def answer_each_line(block: Block, answer: Callable[[str], str]) -> None:
    sys.stdout.writelines(_answers(block, answer))
    sys.stdout.flush()


def answer_in_bulk(block: Block, pieces: Iterable[bytes], answer: Callable[[str], str]) -> None:
    """`pieces` hold what `answer` gives for each line, but come from a kernel, which stops at a bad one."""
    written = 0
    try:
        for piece in pieces:
            emit(piece)
            written += len(piece)
    except FstlangError:
        for piece in map(str.encode, _answers(block, answer)):
            emit(piece[max(written, 0) :])
            written -= len(piece)


def _arrived() -> bytes:
    """A pipe holds little, so while its writer keeps it full, several reads make one block for all cores to share."""
    pieces = [sys.stdin.buffer.read1(BLOCK)]  # type: ignore[union-attr]
    with suppress(OSError):  # not every system can ask a pipe
        while len(pieces[-1]) >= FULL_READ and sum(map(len, pieces)) < BLOCK and select([sys.stdin], [], [], 0.001)[0]:
            pieces.append(sys.stdin.buffer.read1(BLOCK))  # type: ignore[union-attr]
    return b"".join(pieces)


def _decoded(encoding: str) -> Iterator[str]:
    if sys.stdin is None:
        raise FstlangError("standard input is closed", hint="give the input as arguments, or through a pipe")
    inputs_of_run.add(0)  # it may be a file
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(check_encoding(encoding))(__name__), True)
    try:
        while data := _arrived():
            yield decoder.decode(data)
        yield decoder.decode(b"", True)
    except UnicodeError as error:
        hint = "without a byte-order mark, name the order too, as in --input-encoding utf-16le"
        raise FstlangError(f"the input is not {encoding.upper()}: {error}", "<stdin>:1", hint) from None


def _whole_lines(pieces: Iterable[str], longest: int) -> Iterator[tuple[str, int]]:
    """Each with the number of characters that were dropped from its first line, which is then too long anyway."""
    unfinished, dropped = "", 0
    for piece in pieces:
        lines, line_feed, unfinished = (unfinished + piece).rpartition("\n")
        if line_feed:
            yield without_byte_order_marks(lines + line_feed), dropped
            dropped = 0
        if (excess := len(unfinished) - longest - 2) > 0:
            unfinished, dropped = unfinished[:-excess], dropped + excess
    if unfinished:
        yield without_byte_order_marks(unfinished + "\n"), dropped


def numbered_blocks(encoding: str, most_characters: int | None = None, stand_in: str = "") -> Iterator[Block]:
    """The good lines of standard input. Without a limit of its own, a line is held to that of a word.

    A whole line is never held back for long. A `stand_in` takes the place of each bad line, so that runs go on.
    """
    longest = most_characters or limits.MAX_WORD_BYTES
    surely_short = most_characters or _SURELY_SHORT
    line, start, run = 1, 0, 0
    for text, dropped in _whole_lines(_decoded(encoding), longest):
        start, good_from = start + dropped, 0
        for at, end in _suspect_lines(text, surely_short):
            if not (fault := _fault_in(text[at:end], encoding, most_characters)):
                continue
            if good := text[good_from:at]:
                yield Block(good, line, start, run)
            line += good.count("\n")
            report_bad_line(fault, f"<stdin>:{line}")
            if stand_in:
                yield Block(stand_in, line, start + len(good), run)
            start += len(good) + len(text[at : end + 1].replace(_UNDECODED, "?"))
            line, run, good_from = line + 1, run + (not stand_in), end + 1
        if good := text[good_from:]:
            yield Block(good, line, start, run)
            line, start = line + good.count("\n"), start + len(good)


def _suspect_lines(text: str, longest: int) -> Iterator[tuple[int, int]]:
    """The start and end of each line that is longer than that, or holds a NUL."""
    at = 0
    while at < len(text):
        nul = text.find("\0", at, at + longest + 1)
        if (end := text.rfind("\n", at, at + longest + 1 if nul < 0 else nul)) < 0:
            yield at, (end := text.index("\n", at))
        at = end + 1


def _fault_in(line: str, encoding: str, most_characters: int | None) -> FstlangError | None:
    if _UNDECODED in line:
        hint = "name its encoding, as in --input-encoding cp1252 or utf-16"
        return FstlangError(f"this line is not {encoding.upper()}", hint=hint)
    if "\0" in line:
        hint = "if the input is UTF-16, name that encoding: --input-encoding utf-16le"
        return FstlangError("this line is not text: it holds a NUL character", hint=hint)
    if most_characters:
        size, limit, unit = len(line), most_characters, "characters"
    else:
        size, limit, unit = len(line.encode()), limits.MAX_WORD_BYTES, "bytes"
    message = f"this line is longer than the limit of {limit:,} {unit}"
    return limits.LimitError(message, hint="give one input a line") if size > limit else None


def checked_arguments(inputs: Sequence[str]) -> Sequence[str]:
    for text in inputs:
        try:
            text.encode()
        except UnicodeEncodeError:
            raise click.BadParameter(f"{text!a} is not valid text in this terminal's encoding") from None
    return inputs


def input_arguments(inputs: Sequence[str]) -> Sequence[str]:
    """INPUT is never a file, though it is easily taken for one."""
    for text in checked_arguments(inputs):
        if "." in text and os.path.isfile(text):  # noqa: PTH113 (Path.is_file fails on a long text)
            hint = f"to read the file, write: < {shlex.quote(text)}"
            if is_named_like_a_source(text):
                hint = f"join the sources with commas: MODEL,{shlex.quote(text)}"
            show_warnings(str(Diagnostic(f"{text} is taken as text, not as a file", None, hint, "warning")))
    return inputs


def input_batches(inputs: Sequence[str], encoding: str) -> Iterator[Sequence[str]]:
    """The arguments if there are any, or else the lines of standard input. Flush after answering each batch."""
    if inputs:
        yield input_arguments(inputs)
    else:
        yield from (block.lines for block in numbered_blocks(encoding))


def placed_batches(inputs: Sequence[str], encoding: str) -> Iterator[list[tuple[str, str]]]:
    """As `input_batches`, each input with its place."""
    if inputs:
        yield [(text, f"input {number}") for number, text in enumerate(input_arguments(inputs), 1)]
    else:
        for block in numbered_blocks(encoding):
            yield [(line, str(block.place(index))) for index, line in enumerate(block.lines)]


def tsv_line(*cells: str) -> str:
    """A tab or line break inside a cell is written as its escape, so that it cannot pass for a separator."""
    return "\t".join(cell.translate(_TSV_ESCAPES) for cell in cells) + "\n"


def json_line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False) + "\n"


def emit(text: str | bytes) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.write(text if isinstance(text, bytes) else text.encode())
    sys.stdout.buffer.flush()
