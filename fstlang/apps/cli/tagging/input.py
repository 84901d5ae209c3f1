"""The input of `fstlang tag`, in batches of sentences, whatever its format."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from fstlang.apps.cli.running_text import split_text, texts_of
from fstlang.base import limits
from fstlang.base.diagnostics import FstlangError, Source, Span
from fstlang.io import conllu
from fstlang.models.chunker.chunker import NEEDS_TAGS
from fstlang.models.tagger.tagged_files import slashed_sentence
from fstlang.text.tokenizer import Tokenizer
from fstlang.text.units import Sentence, Token

MOST_SENTENCE_CHARACTERS = limits.MAX_SOURCE_BYTES // 100

_FIRST_ROW = re.compile(r"1(\t[^\t\n]+){5}\t(\d+|_)(\t[^\t\n]+){3}")
_EMPTY_LINE = r"\n[^\S\n]*\n"
_STRETCH_LENGTH = 1000
_BAD_LINE = "\0\n"  # in CoNLL-U, it takes its whole sentence with it


class Stretch(NamedTuple):
    """Whole sentences of the input, not yet read."""

    text: str
    start: int
    lines_before: int | None  # None in an argument

    def followed_by(self, text: str) -> Stretch:
        lines_before = None if self.lines_before is None else self.lines_before + self.text.count("\n")
        return Stretch(text, self.start + len(self.text), lines_before)

    def placed(self, error: FstlangError) -> FstlangError:
        """The error, with the place of its line in standard input."""
        [found, *_] = error.diagnostics
        inner = found.place if isinstance(found.place, Span) else None
        if self.lines_before is None:
            return FstlangError(found.message, inner and str(inner), found.hint)
        line = self.lines_before + (inner.line if inner else 1)
        return FstlangError(found.message, f"<stdin>:{line}:{inner.column}" if inner else f"<stdin>:{line}", found.hint)


class WrongFormat(FstlangError):
    """No one line is to blame."""


class Given(NamedTuple):
    """A sentence. If it came split, its text is its words with one space between them."""

    text: str
    tokens: list[Token]
    tags: list[str] | None = None
    treebank: conllu.ConlluSentence | None = None

    @property
    def words(self) -> list[str]:
        return [token.text for token in self.tokens]

    @staticmethod
    def of(words: Sequence[str], tags: list[str], treebank: conllu.ConlluSentence | None = None) -> Given:
        tokens, start = [], 0
        for word in words:
            tokens.append(Token(word, start, start + len(word)))
            start += len(word) + 1
        return Given(" ".join(words), tokens, tags, treebank)


def stretch_batches(inputs: Sequence[str], encoding: str, input_format: str) -> Iterator[list[Stretch]]:
    """The input as soon as its sentences are whole, in small stretches that can be read apart."""
    boundary = _EMPTY_LINE if input_format == "conllu" else r"\n"
    whole, stretch = re.compile(rf"(?s:.*){boundary}"), re.compile(rf"(?s:.{{{_STRETCH_LENGTH}}}.*?){boundary}|(?s:.+)")
    for first, pieces in texts_of(inputs, encoding, _BAD_LINE if input_format == "conllu" else ""):
        waiting, last = "", Stretch("", first.start, first.line and first.line - 1)
        for piece in chain(pieces, [""]):
            waiting += piece
            end = len(waiting) if not piece else found.end() if (found := whole.match(waiting)) else 0
            yield [last := last.followed_by(text) for text in stretch.findall(waiting, 0, end)]
            if len(waiting := waiting[end:]) > MOST_SENTENCE_CHARACTERS:
                hint = "an empty line must stand between two sentences"
                raise limits.too_large("characters in one sentence", MOST_SENTENCE_CHARACTERS, hint)


def from_text(sentences: Sequence[Sentence], *, is_assumed: bool) -> list[Given]:
    """A treebank that is taken for running text would have its numbers and lemmas tagged."""
    if is_assumed and any(_FIRST_ROW.match(sentence.text) for sentence in sentences):
        hint = "add --input-format conllu, or --input-format text to tag it as running text"
        raise WrongFormat("the input seems to be CoNLL-U", hint=hint)
    return [Given(*sentence) for sentence in sentences]


class Reader(NamedTuple):
    input_format: str
    is_assumed: bool  # the user named no format
    tokenizer: Tokenizer | None
    tag_column: str

    def sentences(self, stretch: Stretch) -> list[Given]:
        if self.input_format == "text":
            return from_text(split_text(stretch.text, stretch.start, self.tokenizer), is_assumed=self.is_assumed)
        if self.input_format == "slashes":
            hint = NEEDS_TAGS if self.is_assumed else ""
            lines = (slashed_sentence(line, None, hint=hint) for line in stretch.text[:-1].split("\n"))
            return [Given.of(words, tags) for words, tags, _ in lines if words]
        return [
            Given.of([row.form for row in found.words], [getattr(row, self.tag_column) for row in found.words], found)
            for found in conllu.read(Source("input", stretch.text))
        ]

    def parts(self, stretch: Stretch) -> Iterator[Stretch]:
        """Each line, or each sentence of CoNLL-U, but for those that have been reported as bad."""
        boundary, part = _EMPTY_LINE if self.input_format == "conllu" else r"\n", stretch._replace(text="")
        for text in re.findall(rf"(?s:.*?){boundary}|(?s:.+)", stretch.text):
            part = part.followed_by(text)
            if _BAD_LINE not in text:
                yield part
