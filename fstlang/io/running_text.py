"""An input as sentences of tokens, for every command that reads running text."""

import re
from collections.abc import Iterator
from itertools import chain, groupby

from fstlang.base.limits import MAX_WORD_BYTES, LimitError
from fstlang.base.symbols import UNSEEN_SPACES
from fstlang.io.lines import Input, InputBlock
from fstlang.text.tokenizer import Tokenizer, as_written
from fstlang.text.units import Sentence, Token

_PIECE = 1 << 16  # characters
_SPACE = re.compile(rf"[\s{UNSEEN_SPACES}]+")


def texts_of(source: Input, stand_in: str = "") -> Iterator[tuple[InputBlock, Iterator[str]]]:
    """Each argument, or each run of good lines: its first block, and the text of all its blocks."""
    for _, blocks in groupby(source.text_blocks(stand_in), lambda block: block.run):
        first = next(blocks)
        yield first, chain([first.text], (block.text for block in blocks))  # noqa: B031 - it goes on after the first


def sentence_batches(
    source: Input, tokenizer: Tokenizer | None, *, wrapped: bool, for_lookup: bool = False
) -> Iterator[list[Sentence]]:
    """The sentences, as soon as they have arrived; empty lines give none. Flush after answering each batch.

    Without a tokenizer the input is split already. `for_lookup` holds each token to the limit of a word.
    """
    for batch in spaced_batches(source, tokenizer, wrapped=wrapped, for_lookup=for_lookup):
        yield [part for part in batch if not isinstance(part, str)]


def spaced_batches(
    source: Input, tokenizer: Tokenizer | None, *, wrapped: bool, for_lookup: bool = False
) -> Iterator[list[Sentence | str]]:
    """As `sentence_batches`, with the white space that stands around the sentences."""
    for first, pieces in texts_of(source):
        lines_before, before, last_start, given = 0, "", first.start, first.start
        for text, start, sentences in (
            tokenizer.batches(_shortened(pieces), wrapped=wrapped, start=first.start)
            if tokenizer
            else _as_written(pieces, first.start)
        ):
            lines_before += before.count("\n", 0, start - last_start)
            before, last_start = text, start
            batch: list[Sentence | str] = [space := _space_at(text, given - start)]
            given += len(space)
            for sentence in _with_texts(text, start, sentences):
                if for_lookup and len(sentence.text) > MAX_WORD_BYTES // 4 and (token := _overlong_token(sentence)):
                    error = LimitError(f"a token is longer than the limit of {MAX_WORD_BYTES:,} bytes")
                    source.report_bad_line(error, first.place(lines_before + text.count("\n", 0, token.start - start)))
                else:
                    batch.append(sentence)
                batch.append(space := _space_at(text, sentence.tokens[-1].end - start))
                given = sentence.tokens[-1].end + len(space)
            yield batch


def _shortened(pieces: Iterator[str]) -> Iterator[str]:
    """Cut at line ends, since tokens take many times the room of their text."""
    for piece in pieces:
        start = 0
        while start < len(piece):
            end = piece.find("\n", start + _PIECE) + 1 or len(piece)
            yield piece[start:end]
            start = end


def _space_at(text: str, at: int) -> str:
    found = _SPACE.match(text, at)
    return found[0] if found else ""


def _overlong_token(sentence: Sentence) -> Token | None:
    return next((token for token in sentence.tokens if len(token.text.encode()) > MAX_WORD_BYTES), None)


def split_text(text: str, start: int, tokenizer: Tokenizer | None) -> list[Sentence]:
    """Whole lines, whose offsets count from `start`."""
    return _with_texts(text, start, tokenizer.sentences(text, start=start) if tokenizer else as_written(text, start))


def _with_texts(text: str, start: int, sentences: list[list[Token]]) -> list[Sentence]:
    return [Sentence(text[tokens[0].start - start : tokens[-1].end - start], tokens) for tokens in sentences]


def _as_written(pieces: Iterator[str], start: int) -> Iterator[tuple[str, int, list[list[Token]]]]:
    for piece in pieces:
        yield piece, start, as_written(piece, start)
        start += len(piece)
