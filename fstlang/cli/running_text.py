"""Arguments or standard input as sentences of tokens, for every command that reads running text."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import click

from fstlang.cli.common import open_as
from fstlang.cli.streams import input_arguments, input_blocks
from fstlang.models.text import Token, Tokenizer, default_tokenizer, limits
from fstlang.models.text.tokenizer import as_written
from fstlang.settings import DEFAULT_SETTINGS


class Sentence(NamedTuple):
    text: str  # as it was written, from its first token to its last
    tokens: list[Token]  # their offsets count from the start of the argument, or of standard input

    @property
    def words(self) -> list[str]:
        return [token.text for token in self.tokens]


@cache
def tokenizer_named(model: str | None) -> Tokenizer:
    return open_as(Tokenizer, model, None, DEFAULT_SETTINGS, "--tokenizer") if model else default_tokenizer()


def chosen_tokenizer(tokenized: bool, tokenizer: str | None, wrapped: bool) -> Tokenizer | None:
    """None for input that is split already."""
    if tokenized and (tokenizer or wrapped):
        raise click.UsageError("this input is split already, so it takes neither --tokenizer nor --wrapped")
    return None if tokenized else tokenizer_named(tokenizer)


def texts_of(inputs: Sequence[str], encoding: str) -> Iterator[Iterator[str]]:
    """Each argument, or else standard input, as pieces of whole lines."""
    if inputs:
        return (iter([text + "\n"]) for text in input_arguments(inputs))
    return iter([input_blocks(encoding, limits.MAX_LINE_CHARACTERS)])


def sentence_batches(
    inputs: Sequence[str],
    encoding: str,
    *,
    tokenized: bool = False,
    tokenizer: str | None = None,
    wrapped: bool = False,
) -> Iterator[list[Sentence]]:
    """The sentences, as soon as they have arrived; empty lines give none. Flush after answering each batch."""
    splitter = chosen_tokenizer(tokenized, tokenizer, wrapped)
    for pieces in texts_of(inputs, encoding):
        batches = splitter.batches(pieces, wrapped=wrapped) if splitter else _as_written(pieces)
        for text, start, sentences in batches:
            yield _with_texts(text, start, sentences)


def split_text(text: str, start: int, tokenizer: Tokenizer | None) -> list[Sentence]:
    """Whole lines, whose offsets count from `start`."""
    return _with_texts(text, start, tokenizer.sentences(text, start=start) if tokenizer else as_written(text, start))


def _with_texts(text: str, start: int, sentences: list[list[Token]]) -> list[Sentence]:
    return [Sentence(text[tokens[0].start - start : tokens[-1].end - start], tokens) for tokens in sentences]


def _as_written(pieces: Iterator[str]) -> Iterator[tuple[str, int, list[list[Token]]]]:
    start = 0
    for piece in pieces:
        yield piece, start, as_written(piece, start)
        start += len(piece)
