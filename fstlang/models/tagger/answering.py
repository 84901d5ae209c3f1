"""What a tagger answers for sentences: their tags, their trellises, or the reasons for the tags."""

import warnings
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fstlang.base.diagnostics import FstlangWarning, shortened
from fstlang.models.results import Rows, Tables
from fstlang.models.tagger.decoding import DecodingTagger
from fstlang.models.tagger.sentence_input import InputSentence, Passage, SentenceReader
from fstlang.models.tagger.tagger import Tagger
from fstlang.models.tagger.trellis import Trellis
from fstlang.text.analysis import Annotation, Reading
from fstlang.text.shipped import default_tokenizer
from fstlang.text.spans import NO_TAG, Chunk, bracketed, chunks_of, flattened

USUAL_PARTS = ("readings", "spans")


@dataclass
class Tagging:
    given: InputSentence
    words: list[str]
    tags: Sequence[str]  # for a chunker, its BIO labels
    columns: Sequence[str]  # of CoNLL-U, for the readings' tags
    readings: Sequence[Reading] = ()  # if there are lemmas
    chunks: Sequence[Chunk] | None = None  # if the model marks spans
    relations: Sequence[Chunk] = ()
    statements: Sequence[str] | None = None  # the relations in words; None for a tagger
    probabilities: Sequence[float] = ()
    rules_fired: Rows | None = None
    annotations: Sequence[Annotation] = ()  # in place of the readings, from a tagger that maps them to the columns

    def brackets(self) -> str:
        return bracketed(self.words, self.chunks or ())

    def roles_in(self, relation: Chunk) -> list[str]:
        return [f"{role.label}={' '.join(self.words[role.start : role.end])}" for role in flattened(relation.parts)]


class SentenceTrellis(NamedTuple):
    given: InputSentence
    trellis: Trellis

    def tables(self) -> list[Rows]:
        from fstlang.models.tagger.tables import trellis_rows

        return trellis_rows(self.trellis)

    def logarithms(self) -> dict[str, object]:
        from fstlang.models.tagger.tables import trellis_tables

        return {f"log_{name}": table.tolist() for name, table in trellis_tables(self.trellis).items()}


def tagged(tagger: Tagger, parts: Collection[str], batch: list[InputSentence]) -> Iterator[Tagging]:
    """`parts` are the optional ones that are wanted: readings, spans and probabilities."""
    sentences = [given.words for given in batch]
    if tagger.mapped_columns:
        for given, words, annotations in zip(batch, sentences, tagger.annotate_many(sentences), strict=True):
            yield Tagging(given, words, tagger.tags_in(annotations), tagger.mapped_columns, annotations=annotations)
        return
    if "readings" in parts and tagger.profile.lemmatizer.is_informed and not tagger.marks_spans:
        analysed = tagger.analyse_many(sentences)
        labels = [[reading.tag for reading in readings] for readings in analysed]
    else:
        labels, analysed = tagger.labels_many(sentences), [[]] * len(batch)
    columns = tagger.columns
    for given, words, tags, readings in zip(batch, sentences, labels, analysed, strict=True):
        found = Tagging(given, words, tags, columns, readings)
        if tagger.marks_spans and "spans" in parts:
            found.chunks = [] if NO_TAG in tags else chunks_of(tags)
        if isinstance(tagger, DecodingTagger):
            if NO_TAG in tags:
                _warn_of_no_tags(given, tagger.trellis(words))
            if "probabilities" in parts:
                found.probabilities = [row.get(tag, 0) for row, tag in zip(tagger.posteriors(words), tags, strict=True)]
        yield found


def _warn_of_no_tags(given: InputSentence, trellis: Trellis) -> None:
    from fstlang.models.tagger.tables import why_stuck

    cause = "the search lost every path" if trellis.stuck is None else why_stuck(trellis)
    warnings.warn(f"`{shortened(given.text)}` has no tags: {cause}", FstlangWarning, stacklevel=1)


def trellises(tagger: DecodingTagger, batch: list[InputSentence]) -> Iterator[SentenceTrellis]:
    return (SentenceTrellis(given, tagger.trellis(given.words)) for given in batch)


def explained(tagger: Tagger, batch: list[InputSentence]) -> Iterator[Tables]:
    from fstlang.models.tagger.tables import explanation

    for given in batch:
        tables = explanation(tagger, given.words)
        yield Tables([*tables, ""], {"input": given.text, "tables": tables})


def sentences_of(text: str) -> list[InputSentence]:
    return SentenceReader("text", default_tokenizer()).sentences(Passage(text + "\n"))


def answer_text(tagger: Tagger, text: str) -> Iterator[Tagging]:
    from fstlang.models.tagger.rules.model import RuleTagger
    from fstlang.models.tagger.tables import explanation

    for found in tagged(tagger, USUAL_PARTS, sentences_of(text)):
        if isinstance(tagger, RuleTagger) and tagger.rules:
            [found.rules_fired] = explanation(tagger, found.words)
        yield found
