"""Tagging or chunking sentences, and putting the answers into words."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from fstlang.apps.cli.reports import finite, table_text
from fstlang.apps.cli.streams import json_line
from fstlang.apps.cli.tagging.input import Given, Reader, Stretch, WrongFormat
from fstlang.apps.cli.tagging.output import WRITERS, Tagged
from fstlang.base.diagnostics import FstlangError, FstlangWarning, shortened
from fstlang.base.symbols import nfc
from fstlang.models.chunker.chunker import Chunked, Chunker
from fstlang.models.tagger.decoding import DecodingTagger
from fstlang.models.tagger.tagger import Tagger
from fstlang.text.analysis import Reading
from fstlang.text.spans import NO_TAG, chunks_of

_WITH_READINGS = ("text", "json", "conllu")


@dataclass
class TagAnswers:
    model: Tagger | Chunker
    reader: Reader
    output_format: str
    question: str  # tags, probabilities, trellis or explain

    def __call__(self, stretches: Sequence[Stretch]) -> Iterator[str | FstlangError]:
        """The stretches follow one another. If they fail together, their lines are tried one by one."""
        whole = stretches[0]._replace(text="".join(stretch.text for stretch in stretches))
        try:
            yield from list(self.to(self.reader.sentences(whole)))
        except WrongFormat:
            raise
        except FstlangError:
            for part in self.reader.parts(whole):
                try:
                    yield from list(self.to(self.reader.sentences(part)))
                except FstlangError as error:
                    yield part.placed(error)

    def to(self, batch: list[Given]) -> Iterator[str]:
        model, shown, write = self.model, self.output_format, WRITERS[self.output_format]
        if isinstance(model, Chunker):
            yield "".join(map(write, _chunked(model, batch, shown)))
        elif self.question in ("trellis", "explain"):
            yield from (_report(model, given, shown, as_trellis=self.question == "trellis") for given in batch)
        else:
            yield "".join(map(write, _tagged(model, batch, shown, with_probabilities=self.question == "probabilities")))


def _tagged(tagger: Tagger, batch: list[Given], output_format: str, *, with_probabilities: bool) -> list[Tagged]:
    sentences = [given.words for given in batch]
    has_lemmas = tagger.profile.lemmatizer.is_informed and not tagger.marks_spans
    if has_lemmas and output_format in _WITH_READINGS:
        analysed = tagger.analyse_many(sentences)
        labels = [[reading.tag for reading in readings] for readings in analysed]
    else:
        labels = tagger.labels_many(sentences)
        is_wanted = output_format == "conllu" and not tagger.marks_spans
        analysed = [[Reading(label) for label in tags] if is_wanted else [] for tags in labels]
    results, columns = [], tagger.columns
    for given, words, tags, readings in zip(batch, sentences, labels, analysed, strict=True):
        results.append(found := Tagged(given, words, tags, readings, columns=columns))
        if tagger.marks_spans and output_format not in ("tsv", "bio"):
            found.spans = Chunked(words, None, [] if NO_TAG in tags else chunks_of(tags), [])
        if isinstance(tagger, DecodingTagger) and (with_probabilities or NO_TAG in tags):
            from fstlang.models.tagger.tables import why_stuck

            if NO_TAG in tags:
                cause = (
                    why_stuck(trellis)
                    if (trellis := tagger.trellis(words)).stuck is not None
                    else "the search lost every path"
                )
                warnings.warn(f"`{shortened(given.text)}` has no tags: {cause}", FstlangWarning, stacklevel=1)
            if with_probabilities:
                found.probabilities = [row.get(tag, 0) for row, tag in zip(tagger.posteriors(words), tags, strict=True)]
    return results


def _chunked(chunker: Chunker, batch: list[Given], output_format: str) -> list[Tagged]:
    """Tags that came with the input are used as they are, unless they are all empty."""
    sentences: list[Any] = [
        list(zip(given.words, given.tags, strict=True)) if given.tags and set(given.tags) != {"_"} else given.words
        for given in batch
    ]
    columns = chunker.tagger.columns if chunker.tagger else ("xpos",)
    results, lemmatizer = [], chunker.tagger and chunker.tagger.profile.lemmatizer
    for given, spans in zip(batch, chunker.chunk_many(sentences), strict=True):
        results.append(found := Tagged(given, given.words, spans.labels, spans=spans, columns=columns))
        if spans.tags and output_format in _WITH_READINGS and not (given.treebank and spans.tags == given.tags):
            pairs = zip(spans.words, spans.tags, strict=True)
            is_informed = lemmatizer and lemmatizer.is_informed
            found.readings = [
                lemmatizer.reading(nfc(w), t) if lemmatizer and is_informed else Reading(t) for w, t in pairs
            ]
    return results


def _report(tagger: Tagger, given: Given, output_format: str, *, as_trellis: bool) -> str:
    from fstlang.models.tagger import tables as reports

    if not as_trellis:
        tables = reports.explanation(tagger, given.words)
    elif output_format == "json":
        trellis = reports.trellis_of(tagger, given.words)
        logarithms = {f"log_{name}": table.tolist() for name, table in reports.trellis_tables(trellis).items()}
        logarithms |= {"log_best": trellis.log_best, "log_total": trellis.log_total}
        about = {"input": given.text, "words": given.words, "tags": trellis.tags, "path": trellis.path}
        return json_line({**about, **{name: finite(value) for name, value in logarithms.items()}})
    else:
        tables = reports.trellis_rows(reports.trellis_of(tagger, given.words))
    if output_format == "json":
        return json_line({"input": given.text, "tables": tables})
    return "".join(table_text(rows, output_format) + "\n" for rows in tables)
