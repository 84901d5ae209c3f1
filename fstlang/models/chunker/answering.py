"""What a chunker answers for sentences, and how it is measured."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from fstlang.base.diagnostics import FstlangError, Source
from fstlang.base.symbols import nfc
from fstlang.models.chunker.chunker import NEEDS_TAGS, Chunked, Chunker
from fstlang.models.tagger.answering import USUAL_PARTS, Tagging, sentences_of, tagged
from fstlang.models.tagger.evaluation import TaggerEvaluation, compare
from fstlang.models.tagger.sentence_input import InputSentence, Passage, SentenceReader
from fstlang.models.tagger.tagged_files import CorpusLayout, read_corpus, read_gold, slashed_sentence
from fstlang.models.tagger.tagger import Tagger
from fstlang.text.analysis import Reading


def chunked(chunker: Chunker, parts: Collection[str], batch: list[InputSentence]) -> Iterator[Tagging]:
    """Tags that came with the input are used as they are, unless they are all empty."""
    sentences = [
        list(zip(given.words, given.tags, strict=True)) if given.tags and set(given.tags) != {"_"} else given.words
        for given in batch
    ]
    if chunker.tagger and chunker.tagger.mapped_columns:
        yield from _with_annotations(chunker, chunker.tagger, batch)
        return
    columns = chunker.tagger.columns if chunker.tagger else ("xpos",)
    lemmatizer = chunker.tagger and chunker.tagger.profile.lemmatizer
    for given, spans in zip(batch, chunker.chunk_many(sentences), strict=True):
        found = Tagging(given, given.words, spans.labels, columns, (), spans.chunks, spans.relations, spans.statements)
        if spans.tags and "readings" in parts and not (given.treebank and spans.tags == given.tags):
            found.readings = [
                lemmatizer.reading(nfc(word), tag) if lemmatizer and lemmatizer.is_informed else Reading(tag)
                for word, tag in zip(spans.words, spans.tags, strict=True)
            ]
        yield found


def _with_annotations(chunker: Chunker, tagger: Tagger, batch: list[InputSentence]) -> Iterator[Tagging]:
    """The tagger fills all its columns, whatever tags came with the input."""
    taggings = list(tagged(tagger, USUAL_PARTS, batch))
    chunks = chunker.chunk_many([list(zip(found.words, found.tags, strict=True)) for found in taggings])
    for found, spans in zip(taggings, chunks, strict=True):
        yield replace(
            found, tags=spans.labels, chunks=spans.chunks, relations=spans.relations, statements=spans.statements
        )


def _is_tagged(chunker: Chunker, text: str) -> bool:
    """A text is read as word/TAG if the chunker needs tags, or if every word is so written."""
    return chunker.needs_tags or all("/" in word[1:-1] for word in text.split())


def answer_text(chunker: Chunker, text: str) -> Iterator[Tagging]:
    if _is_tagged(chunker, text):
        batch = SentenceReader("slashes", None, hint=NEEDS_TAGS).sentences(Passage(text + "\n"))
    else:
        batch = sentences_of(text)
    return chunked(chunker, USUAL_PARTS, batch)


def chunked_line(chunker: Chunker, line: str, *, is_split: bool = True) -> Chunked:
    if _is_tagged(chunker, line):
        words, tags, _ = slashed_sentence(line, None, hint=NEEDS_TAGS)
        return chunker.chunk(list(zip(words, tags, strict=True)))
    return chunker.chunk(line.split() if is_split else line)


def measure(
    chunker: Chunker, sources: list[Source], layout: CorpusLayout, ignored: Sequence[str], tag_column: str | None
) -> TaggerEvaluation:
    gold = read_gold(sources, layout, ignored, None).sentences
    if tag_column:
        read = read_corpus(sources, layout._replace(columns=(tag_column,))).sentences
        found = chunker.chunk_many([list(zip(words, tags, strict=True)) for words, tags, _ in read])
    elif chunker.needs_tags:
        raise FstlangError(f"{chunker.name} tests tags, and has no tagger", hint="name their column with --tag-column")
    else:
        found = chunker.chunk_many([sentence.words for sentence in gold])
    return compare(gold, [spans.labels for spans in found], (), as_spans=True)
