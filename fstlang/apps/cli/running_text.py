"""Arguments or standard input as sentences of tokens, for every command that reads running text."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, groupby

import click

from fstlang.apps.cli.common import open_as
from fstlang.apps.cli.streams import Block, input_arguments, numbered_blocks, report_bad_line
from fstlang.base.limits import MAX_WORD_BYTES, LimitError
from fstlang.base.settings import DEFAULT_SETTINGS
from fstlang.text import limits
from fstlang.text.shipped import default_tokenizer
from fstlang.text.tokenizer import Tokenizer, as_written
from fstlang.text.units import Sentence, Token


@cache
def tokenizer_named(model: str | None) -> Tokenizer:
    return open_as(Tokenizer, model, None, DEFAULT_SETTINGS, "--tokenizer") if model else default_tokenizer()


def chosen_tokenizer(tokenized: bool, tokenizer: str | None, wrapped: bool) -> Tokenizer | None:
    """None for input that is split already."""
    if tokenized and (tokenizer or wrapped):
        raise click.UsageError("this input is split already, so it takes neither --tokenizer nor --wrapped")
    return None if tokenized else tokenizer_named(tokenizer)


def blocks_of(inputs: Sequence[str], encoding: str, stand_in: str = "") -> Iterator[Block]:
    """Each argument, or else standard input."""
    if inputs:
        return (Block(text + "\n", run=index) for index, text in enumerate(input_arguments(inputs)))
    return numbered_blocks(encoding, limits.MAX_LINE_CHARACTERS, stand_in)


def texts_of(inputs: Sequence[str], encoding: str, stand_in: str = "") -> Iterator[tuple[Block, Iterator[str]]]:
    """Each argument, or each run of good lines: its first block, and the text of all its blocks."""
    for _, blocks in groupby(blocks_of(inputs, encoding, stand_in), lambda block: block.run):
        first = next(blocks)
        yield first, chain([first.text], (block.text for block in blocks))  # noqa: B031 - it goes on after the first


def sentence_batches(
    inputs: Sequence[str],
    encoding: str,
    *,
    tokenized: bool = False,
    tokenizer: str | None = None,
    wrapped: bool = False,
    for_lookup: bool = False,
) -> Iterator[list[Sentence]]:
    """The sentences, as soon as they have arrived; empty lines give none. Flush after answering each batch.

    `for_lookup` holds each token to the limit of a word.
    """
    splitter = chosen_tokenizer(tokenized, tokenizer, wrapped)
    for first, pieces in texts_of(inputs, encoding):
        lines_before, before, last_start = 0, "", first.start
        for text, start, sentences in (
            splitter.batches(pieces, wrapped=wrapped, start=first.start)
            if splitter
            else _as_written(pieces, first.start)
        ):
            lines_before += before.count("\n", 0, start - last_start)
            before, last_start, batch = text, start, []
            for sentence in _with_texts(text, start, sentences):
                if for_lookup and len(sentence.text) > MAX_WORD_BYTES // 4 and (token := _overlong_token(sentence)):
                    error = LimitError(f"a token is longer than the limit of {MAX_WORD_BYTES:,} bytes")
                    report_bad_line(error, first.place(lines_before + text.count("\n", 0, token.start - start)))
                else:
                    batch.append(sentence)
            yield batch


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
