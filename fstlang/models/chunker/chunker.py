"""A cascade of rules that group words into chunks, and templates that find relations among them."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from fstlang.base.arguments import check_type, several
from fstlang.base.diagnostics import FstlangError
from fstlang.base.host import public
from fstlang.base.model import Facts, Model, Record, require, stored_texts
from fstlang.models.tagger.batches import batches_by_processes, in_batches
from fstlang.models.tagger.tagger import Tagger, composed, stored_tagger, words_of
from fstlang.text.captures import Marker
from fstlang.text.matcher import Layer, TokenMatcher
from fstlang.text.multiwords import Gazetteer, gazetteers_record, stored_gazetteers
from fstlang.text.spans import NO_TAG, Chunk, bracketed, chunks_of, flattened, labels_of
from fstlang.text.token_patterns import EDGE, SpanRule, stored_contexts, stored_pattern
from fstlang.text.units import Words

if TYPE_CHECKING:
    from fstlang.fst.table import ArcTable

NEEDS_TAGS = "give each word with its tag, as word/TAG, or add a setting such as: tagger = Pos"

Sentence = str | Words | Sequence[tuple[str, str]]


@public
class Chunked(NamedTuple):
    words: Words
    tags: Sequence[str] | None
    chunks: list[Chunk]
    relations: list[Chunk]  # the parts of each are its roles

    @property
    def labels(self) -> list[str]:
        """The outermost chunks in BIO."""
        return labels_of(self.chunks, len(self.words))

    def text_of(self, chunk: Chunk) -> str:
        check_type("chunk", chunk, Chunk, "a Chunk")
        return " ".join(self.words[chunk.start : chunk.end])

    @property
    def statements(self) -> list[str]:
        """The relations, as in `LocatedIn(Pierre Vinken, Paris)`."""
        return [f"{found.label}({', '.join(map(self.text_of, flattened(found.parts)))})" for found in self.relations]

    def __str__(self) -> str:
        return bracketed(self.words, self.chunks)


class _Unit(NamedTuple):
    """A word, or a chunk, which later rules see as one word with its label for a tag."""

    word: str
    tag: str
    start: int
    end: int
    chunk: Chunk | None = None


class Chunker(Model):
    """A sentence is a string, a list of words, or a list of pairs of a word and its tag."""

    kind = "chunker"
    noun = "a chunker"

    def __init__(
        self,
        name: str,
        rules: Sequence[SpanRule],
        relations: Sequence[SpanRule],
        gazetteers: Mapping[str, Gazetteer],
        tagger: Tagger | None,
        entities: Tagger | None,
    ) -> None:
        self.name, self.rules, self.relations, self.gazetteers = name, rules, relations, gazetteers
        self.tagger, self.entities = tagger, entities

    def __repr__(self) -> str:
        return f"<chunker {self.name}: {len(self.rules)} rules, {len(self.relations)} relations>"

    @cached_property
    def markers(self) -> list[Marker]:
        return [Marker(*rule) for rule in (*self.rules, *self.relations)]

    @cached_property
    def needs_tags(self) -> bool:
        """Whether its rules test tags that it has no tagger for."""
        made = {tag[2:] for tag in self.entities.tags} if self.entities else set()
        for rule in (*self.rules, *self.relations):
            sides = (rule.pattern, *(side for context in rule.contexts for side in context))
            if any(part.operator == "tag" and part.text not in made for side in sides for part in side.walk()):
                return not self.tagger
            made.add(rule.label)
        return False

    def chunk(self, sentence: Sentence) -> Chunked:
        return self.chunk_many([sentence])[0]

    def chunk_many(self, sentences: Iterable[Sentence]) -> list[Chunked]:
        sentences = several(sentences)
        listed: list[Any] = [words_of(sentence) for sentence in sentences]  # type: ignore[arg-type]
        given = [[tag for _, tag in items] if items and not isinstance(items[0], str) else None for items in listed]
        words = [[word for word, _ in items] if tags else items for items, tags in zip(listed, given, strict=True)]
        untagged = [sentence for sentence, tags in zip(words, given, strict=True) if tags is None]
        if self.needs_tags and any(untagged):
            raise FstlangError(f"{self.name} tests tags, and has no tagger", hint=NEEDS_TAGS)
        found = iter(self.tagger.labels_many(untagged) if self.tagger else [])
        named = self.entities.labels_many(words) if self.entities else [[] for _ in words]
        results = iter(
            Chunked(sentence, tags or next(found, None), [] if NO_TAG in labels else chunks_of(labels), [])
            for sentence, tags, labels in zip(words, given, named, strict=True)
        )
        return batches_by_processes(self._chunked, [[next(results) for _ in batch] for batch in in_batches(words)])

    def _chunked(self, sentences: list[Chunked]) -> list[Chunked]:
        units = []
        for words, tags, chunks, _ in sentences:
            pairs = zip(composed(words), tags or [""] * len(words), strict=True)
            units.append(_grouped([_Unit(word, tag, at, at + 1) for at, (word, tag) in enumerate(pairs)], chunks))
        text = None
        for number, marker in enumerate(self.markers):
            text = text or self._text(units)
            is_relation = number >= len(self.rules)
            starts = [places.start for places in text.ranges]
            matches: dict[int, list[Chunk]] = {}
            for match in marker.matches(text, share_last_role=is_relation):
                matches.setdefault(bisect_right(starts, match.start) - 1, []).append(match)
            for at, found in matches.items():
                if is_relation:
                    sentences[at].relations.extend(_in_words(match, units[at], starts[at]) for match in found)
                else:
                    shifted = [Chunk(label, start - starts[at], end - starts[at]) for label, start, end, _ in found]
                    units[at], text = _grouped(units[at], shifted), None
        for sentence in sentences:
            sentence.relations.sort(key=lambda relation: relation.start)
        return [
            sentence._replace(chunks=[unit.chunk for unit in left if unit.chunk])
            for sentence, left in zip(sentences, units, strict=True)
        ]

    def _text(self, units: list[list[_Unit]]) -> TokenMatcher:
        text = TokenMatcher([[unit.word for unit in sentence] for sentence in units], self.gazetteers)
        placed = (
            pair for row, places in zip(units, text.ranges, strict=True) for pair in zip(row, places, strict=True)
        )
        text.layers.append(Layer.of((unit.tag, place) for unit, place in placed))
        return text

    def as_table(self) -> ArcTable:
        from fstlang.models.chunker.over_text import machine_of

        if self.entities:
            raise FstlangError(f"{self.name} takes entities from a tagger, so it is no transducer", hint="use `tag`")
        return machine_of(self.rules, self.gazetteers)

    def facts(self) -> Facts:
        return {
            **super().facts(),
            "rules": len(self.rules),
            "chunks": list(dict.fromkeys(rule.label for rule in self.rules)),
            "relations": list(dict.fromkeys(f"{rule.label}({', '.join(rule.roles)})" for rule in self.relations)),
            "taggers": [tagger.name for tagger in (self.tagger, self.entities) if tagger],
            "needs tagged input": self.needs_tags,
        }

    def to_record(self) -> Record:
        return {
            "rules": self.rules,
            "relations": self.relations,
            "gazetteers": gazetteers_record(self.gazetteers),
            "tagger": self.tagger,
            "entities": self.entities,
        }

    @classmethod
    def from_record(cls, name: str, record: Record) -> Self:
        gazetteers = stored_gazetteers(record["gazetteers"])
        rules, relations = (
            [
                SpanRule(
                    stored_texts([label])[0], stored_pattern(pattern, gazetteers), stored_contexts(where, gazetteers)
                )
                for label, pattern, where in record[key]
            ]
            for key in ("rules", "relations")
        )
        require(all(EDGE not in rule.pattern.walk() for rule in rules + relations), "a rule is malformed")
        return cls(
            name, rules, relations, gazetteers, stored_tagger(record["tagger"]), stored_tagger(record["entities"])
        )


def _grouped(units: list[_Unit], matches: Iterable[Chunk]) -> list[_Unit]:
    """The matches count units, not words."""
    grouped, done = [], 0
    for label, first, last, _ in matches:
        inside = units[first:last]
        chunk = Chunk(label, inside[0].start, inside[-1].end, tuple(unit.chunk for unit in inside if unit.chunk))
        grouped += [*units[done:first], _Unit("", label, chunk.start, chunk.end, chunk)]
        done = last
    return grouped + units[done:]


def _in_words(match: Chunk, units: list[_Unit], first_place: int) -> Chunk:
    parts = tuple(_in_words(part, units, first_place) for part in match.parts)
    return Chunk(match.label, units[match.start - first_place].start, units[match.end - 1 - first_place].end, parts)
