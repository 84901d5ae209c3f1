"""What all taggers have in common, whatever their method."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING

from fstlang.base.arguments import check_best, check_type, several
from fstlang.base.diagnostics import FstlangError
from fstlang.base.host import StrPath
from fstlang.base.model import Facts, Model, require
from fstlang.base.symbols import nfc
from fstlang.models.tagger.batches import by_processes, by_threads
from fstlang.models.tagger.corpus import Corpus
from fstlang.models.tagger.profile import Profile
from fstlang.text.analysis import Annotation, Reading
from fstlang.text.spans import NO_TAG, Chunk, as_bio, chunks_of, marks_spans
from fstlang.text.units import Words

if TYPE_CHECKING:
    from fstlang.models.grammar.chart import Parses
    from fstlang.models.grammar.grammar import Grammar
    from fstlang.models.tagger.evaluation import TaggerEvaluation
    from fstlang.text.tokenizer import Tokenizer


class Tagger(Model):
    """Gives each word a tag. A sentence is a list of words, or a string, which its `tokenizer` splits."""

    kind = "tagger"
    noun = "a tagger"
    works_in_python = False  # rather than in a kernel, which lets other threads run
    mapped_columns: tuple[str, ...] = ()  # of CoNLL-U, if it maps its readings to tags in each

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.name, self.method, self.tags = profile.name, profile.method, profile.tags
        self.marks_spans = marks_spans(self.tags)

    def __repr__(self) -> str:
        return f"<tagger {self.name}: {self.method}, {len(self.tags)} tags>"

    @abstractmethod
    def _label(self, sentences: Sequence[Words]) -> list[list[str]]:
        """The words are in NFC. Several threads may call this at once."""

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """The words that it was trained on, or that its source lists."""
        return frozenset(self.profile.vocabulary)

    @cached_property
    def tokenizer(self) -> Tokenizer:
        """Its morphology, unless it has none or guesses at any token; then the shipped rules."""
        from fstlang.text.by_morphology import MorphologyTokenizer
        from fstlang.text.shipped import default_tokenizer

        morphology, rules = self.profile.lemmatizer.morphology, default_tokenizer()
        if not morphology or morphology.guesser:
            return rules
        return MorphologyTokenizer(morphology.transducer, rules, self.vocabulary)

    def _words(self, sentences: Iterable[str | Words]) -> list[Words]:
        return many_sentences(
            [word for words in self.tokenizer.words(sentence) for word in words]
            if isinstance(sentence, str)
            else sentence
            for sentence in several(sentences)
        )

    @property
    def columns(self) -> tuple[str, ...]:
        """Where its tags belong in CoNLL-U."""
        return self.profile.conllu_columns

    def in_columns(self, columns: Sequence[str]) -> Tagger:
        """The same tagger with the tags of other columns of CoNLL-U, if it maps its readings to those too."""
        return self

    def tags_in(self, words: Iterable[Annotation]) -> list[str]:
        """Its own, from among the columns."""
        if self.columns[1:]:
            return [" ".join([getattr(word, column) or "_" for column in self.columns]) for word in words]
        empty = "_" if self.columns == ("feats",) else NO_TAG
        return [cell or empty for cell in map(attrgetter(self.columns[0]), words)]

    def readings_in(self, words: Sequence[Annotation]) -> list[Reading]:
        return [Reading(tag, w.lemma, w.analysis) for tag, w in zip(self.tags_in(words), words, strict=True)]

    def label_batch(self, sentences: Sequence[Words]) -> list[list[str]]:
        """The tags of a few sentences, on this thread."""
        labelled = self._label([composed(words) for words in sentences])
        return [as_bio(tags) if NO_TAG not in tags else tags for tags in labelled] if self.marks_spans else labelled

    def labels_many(self, sentences: Iterable[str | Words]) -> list[list[str]]:
        """Just the tags of each sentence. Large input is shared among all cores."""
        share = by_processes if self.works_in_python else by_threads
        return share(self.label_batch, self._words(sentences))

    def tag(self, sentence: str | Words) -> list[tuple[str, str]]:
        """Each word with its tag."""
        return self.tag_many([sentence])[0]

    def tag_many(self, sentences: Iterable[str | Words]) -> list[list[tuple[str, str]]]:
        """As `tag`, in order."""
        listed = self._words(sentences)
        return [list(zip(*pair, strict=True)) for pair in zip(listed, self.labels_many(listed), strict=True)]

    def analyse(self, sentence: str | Words) -> list[Reading]:
        """Each word's tag, with the lemma and the morphology's analysis that go with it."""
        return self.analyse_many([sentence])[0]

    def analyse_many(self, sentences: Iterable[str | Words]) -> list[list[Reading]]:
        """As `analyse`, in order."""
        reading = self.profile.lemmatizer.reading
        return [[reading(nfc(word), tag) for word, tag in tagged] for tagged in self.tag_many(sentences)]

    def annotate(self, sentence: str | Words) -> list[Annotation]:
        """Each word's lemma, and its tags in all the columns of CoNLL-U that this tagger fills."""
        return self.annotate_many([sentence])[0]

    def annotate_many(self, sentences: Iterable[str | Words]) -> list[list[Annotation]]:
        """As `annotate`, in order."""

        def annotation(reading: Reading) -> Annotation:
            cells = dict(zip(self.columns, reading.tag.split(" ", len(self.columns) - 1), strict=False))
            upos, xpos, feats = (cells.get(column, "") for column in ("upos", "xpos", "feats"))
            return Annotation(reading.lemma, upos, xpos, "" if feats == "_" else feats, reading.analysis)

        return [list(map(annotation, readings)) for readings in self.analyse_many(sentences)]

    def parse(self, grammar: Grammar, sentence: str | Words, best: int | None = None) -> Parses:
        """As `grammar.parse`, but only the trees that agree with this tagger, unless there are none."""
        from fstlang.models.grammar.chart import Parses, list_trees
        from fstlang.models.grammar.grammar import Grammar
        from fstlang.models.tagger.guiding import Guide

        check_type("grammar", grammar, Grammar, "a Grammar")
        check_best(best)
        return Parses(list_trees(Guide(self, grammar).chart(grammar.words(sentence)), best or grammar.default_best))

    def evaluate(self, sentences: Iterable[Sequence[tuple[str, str]]] | StrPath | Corpus) -> TaggerEvaluation:
        """Against sentences of pairs of a word and its right tag, or against a file of tagged text."""
        from fstlang.models.tagger.evaluation import compare, share_of
        from fstlang.models.tagger.tagged_files import gold_sentences

        gold = gold_sentences(sentences, self.profile)
        words = [sentence.words for sentence in gold]
        if self.marks_spans or not self.profile.lemmatizer.is_informed or not all(s.lemmas for s in gold):
            return compare(gold, self.labels_many(words), self.vocabulary, as_spans=self.marks_spans)
        readings = self.analyse_many(words)
        found = compare(gold, [[reading.tag for reading in row] for row in readings], self.vocabulary, as_spans=False)
        pairs = (pair for s, row in zip(gold, readings, strict=True) for pair in zip(s.lemmas or (), row, strict=True))
        found.lemmas = share_of(lemma == reading.lemma for lemma, reading in pairs if lemma != "_")
        return found

    def chunks(self, sentence: str | Words) -> list[Chunk]:
        """The spans that a tagger of BIO labels finds."""
        if not self.marks_spans:
            raise FstlangError(f"the tags of {self.name} do not mark spans", hint="train it on labels such as B-PER")
        return chunks_of(self.labels_many([sentence])[0])

    def facts(self) -> Facts:
        morphology = self.profile.lemmatizer.morphology
        return {
            **super().facts(),
            "method": self.method,
            "tags": len(self.tags),
            "known words": len(self.profile.vocabulary),
            "marks spans": self.marks_spans,
            "morphology": [morphology.transducer.name] if morphology else [],
        }


def stored_tagger(value: object) -> Tagger | None:
    require(value is None or isinstance(value, Tagger), "a tagger is malformed")
    return value if isinstance(value, Tagger) else None


def composed(words: Words) -> Words:
    """In NFC. Anything but text is refused here, once for every method."""
    try:
        return words if "".join(words).isascii() else [nfc(word) for word in words]
    except TypeError:
        raise TypeError("a sentence is a string, or a list of words without tags; tag_many takes several") from None


def words_of(sentence: str | Words) -> Words:
    if not isinstance(sentence, str):
        return sentence if isinstance(sentence, list | tuple) else list(sentence)
    from fstlang.text.shipped import tokenize

    return [token.text for token in tokenize(sentence)]


def many_sentences(sentences: Iterable[str | Words]) -> list[Words]:
    return [words_of(sentence) for sentence in several(sentences)]
