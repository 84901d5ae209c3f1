"""Tagged sentences, as a tagger learns from them and is measured on them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from fstlang.text.spans import as_bio, marks_spans

TAG_COLUMNS = ("upos", "xpos", "feats", "deprel", "misc")  # of CoNLL-U
# The standard tag sets: Universal Dependencies', and the Penn Treebank's without its punctuation.
UNIVERSAL_TAGS = frozenset(
    {"ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"}
    | {"PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"}
)
PENN_TAGS = frozenset(
    {"CC", "CD", "DT", "EX", "FW", "IN", "JJ", "JJR", "JJS", "LS", "MD", "NN", "NNS", "NNP", "NNPS", "PDT", "POS"}
    | {"PRP", "PRP$", "RB", "RBR", "RBS", "RP", "TO", "UH", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ"}
    | {"SYM", "WDT", "WP", "WP$", "WRB"}
)


class TaggedSentence(NamedTuple):
    words: list[str]
    tags: list[str]
    lemmas: list[str] | None = None


class Columns(NamedTuple):
    """Those of a column file, each by its number from 1 or its heading. Empty fields are inferred from the file."""

    tags: tuple[str, ...] = ()
    word: str | None = None


@dataclass
class Corpus:
    sentences: list[TaggedSentence]
    columns: tuple[str, ...] = ()  # the columns of CoNLL-U that a tag is made of, with a space between them

    @classmethod
    def of(
        cls, sentences: Iterable[TaggedSentence], columns: tuple[str, ...] = (), ignored: Collection[str] = ()
    ) -> Corpus:
        """Labels of spans are brought to BIO, and spans of the ignored types are dropped."""
        listed = list(sentences)
        if marks_spans({tag for sentence in listed for tag in sentence.tags}):
            listed = [sentence._replace(tags=as_bio(sentence.tags, ignored)) for sentence in listed]
        return cls(listed, columns)

    @cached_property
    def words(self) -> list[str]:
        return list(chain.from_iterable(sentence.words for sentence in self.sentences))

    @cached_property
    def labels(self) -> list[str]:
        return list(chain.from_iterable(sentence.tags for sentence in self.sentences))

    @cached_property
    def tags(self) -> tuple[str, ...]:
        """The commonest first."""
        return tuple(tag for tag, _ in Counter(self.labels).most_common())

    @cached_property
    def frequencies(self) -> Counter[str]:
        return Counter(self.words)

    @cached_property
    def lexicon(self) -> dict[str, dict[str, int]]:
        """How often each word has each tag, the commonest first."""
        lexicon: dict[str, dict[str, int]] = {word: {} for word in self.frequencies}
        for (word, tag), count in Counter(zip(self.words, self.labels, strict=True)).most_common():
            lexicon[word][tag] = count
        return lexicon

    @cached_property
    def likeliest_new_tag(self) -> str:
        """The commonest tag of the words that occur once, which unseen words resemble most."""
        rare = Counter(tag for word, tags in self.lexicon.items() if self.frequencies[word] == 1 for tag in tags)
        return rare.most_common(1)[0][0] if rare else self.tags[0]
