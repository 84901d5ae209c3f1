"""A finite-state cascade (Abney 1996): rules that group words into chunks, and relations among those.

No rule may match the empty sequence. Each rule is one leftmost-longest pass, in O(words x the arcs of its machine).
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple, Self, cast

from fstlang.base.arguments import check_type, several
from fstlang.base.diagnostics import FstlangError
from fstlang.base.host import public
from fstlang.base.model import Facts, Model, Record
from fstlang.fst.table import ArcTable
from fstlang.models.tagger.batches import by_processes
from fstlang.models.tagger.tagger import Tagger, composed, stored_tagger, words_of
from fstlang.text.analysis import Reading
from fstlang.text.cohorts import Cohorts
from fstlang.text.matcher import TokenMatcher
from fstlang.text.multiwords import Gazetteer, gazetteers_record, stored_gazetteers
from fstlang.text.pattern_machine import PatternMachine
from fstlang.text.spans import Chunk, bracketed, chunks_of, flattened, labels_of
from fstlang.text.token_patterns import SpanRule, stored_rule
from fstlang.text.units import Words

NEEDS_TAGS = "give each word with its tag, as word/TAG, or add a setting such as: tagger = Pos"

TaggedWords = Sequence[tuple[str, str]]
_reading = lru_cache(1 << 12)(Reading)


@public
class Chunked(NamedTuple):
    """A sentence with its outermost chunks, and the relations among them."""

    words: Words
    tags: Sequence[str] | None
    chunks: list[Chunk]
    relations: list[Chunk]  # the parts of each are its roles

    @property
    def labels(self) -> list[str]:
        """The outermost chunks in BIO."""
        return labels_of(self.chunks, len(self.words))

    def text_of(self, chunk: Chunk) -> str:
        """Its words, with spaces between them."""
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
    reading: Reading
    start: int
    end: int
    chunk: Chunk | None = None


@dataclass(eq=False, repr=False)
class Chunker(Model):
    """A sentence is a string, a list of words, or a list of pairs of a word and its tag."""

    kind = "chunker"
    noun = "a chunker"

    name: str
    rules: Sequence[SpanRule]
    relations: Sequence[SpanRule]
    gazetteers: Mapping[str, Gazetteer]
    tagger: Tagger | None
    entities: Tagger | None

    def __repr__(self) -> str:
        return f"<chunker {self.name}: {len(self.rules)} rules, {len(self.relations)} relations>"

    @cached_property
    def machines(self) -> dict[SpanRule, PatternMachine]:
        return {rule: PatternMachine(rule) for rule in (*self.rules, *self.relations)}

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

    def chunk(self, sentence: str | Words | TaggedWords) -> Chunked:
        """The chunks and relations of a sentence."""
        return self.chunk_many([sentence])[0]

    def chunk_many(self, sentences: Iterable[str | Words | TaggedWords]) -> list[Chunked]:
        """As `chunk`, in order. Large input is shared among all cores."""
        given = [_words_and_tags(sentence) for sentence in several(sentences)]
        untagged = [words for words, tags in given if tags is None]
        if self.needs_tags and any(untagged):
            raise FstlangError(f"{self.name} tests tags, and has no tagger", hint=NEEDS_TAGS)
        found = iter(self.tagger.labels_many(untagged) if self.tagger else [])
        named = self.entities.labels_many(words for words, _ in given) if self.entities else [[] for _ in given]
        tagged = [
            Chunked(words, tags or next(found, None), chunks_of(labels), [])
            for (words, tags), labels in zip(given, named, strict=True)
        ]
        return by_processes(self._chunked, tagged, lambda sentence: len(sentence.words))

    def _chunked(self, sentences: Sequence[Chunked]) -> list[Chunked]:
        units, matcher = [], None
        for words, tags, chunks, _ in sentences:
            pairs = zip(composed(words), map(_reading, tags or [""] * len(words)), strict=True)
            units.append(_grouped([_Unit(word, tag, at, at + 1) for at, (word, tag) in enumerate(pairs)], chunks))
        for rule in self.rules:
            matcher = matcher or self._matcher(units)
            for at, matches in matcher.matches(self.machines[rule]).items():
                units[at], matcher = _grouped(units[at], matches), None
        for rule in self.relations:
            matcher = matcher or self._matcher(units)
            for at, matches in matcher.matches(self.machines[rule], share_last_group=True).items():
                sentences[at].relations.extend(_in_words(match, units[at]) for match in matches)
        return [
            Chunked(words, tags, [unit.chunk for unit in left if unit.chunk], sorted(relations, key=lambda r: r.start))
            for (words, tags, _, relations), left in zip(sentences, units, strict=True)
        ]

    def _matcher(self, units: list[list[_Unit]]) -> TokenMatcher:
        matcher = TokenMatcher([[unit.word for unit in sentence] for sentence in units], self.gazetteers)
        cohorts: list[tuple[Reading, ...]] = [()] * len(matcher.words)
        for places, sentence in zip(matcher.ranges, units, strict=True):
            cohorts[places.start : places.stop] = [(unit.reading,) for unit in sentence]
        matcher.cohorts = Cohorts(cohorts)
        return matcher

    def as_table(self) -> ArcTable:
        from fstlang.models.chunker.over_text import cascade_of

        if self.entities:
            raise FstlangError(f"{self.name} takes entities from a tagger, so it is no transducer", hint="use `tag`")
        return cascade_of(self.rules, self.gazetteers)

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
        rules, relations = ([stored_rule(rule, gazetteers) for rule in record[key]] for key in ("rules", "relations"))
        tagger, entities = stored_tagger(record["tagger"]), stored_tagger(record["entities"])
        return cls(name, rules, relations, gazetteers, tagger, entities)


def _words_and_tags(sentence: str | Words | TaggedWords) -> tuple[Words, list[str] | None]:
    items = words_of(cast(Words, sentence))
    if not items or isinstance(items[0], str):
        return items, None
    pairs = cast(TaggedWords, items)
    return [word for word, _ in pairs], [tag for _, tag in pairs]


def _grouped(units: list[_Unit], matches: Iterable[Chunk]) -> list[_Unit]:
    """The matches count units, not words."""
    grouped, done = [], 0
    for label, first, last, _ in matches:
        inside = units[first:last]
        chunk = Chunk(label, inside[0].start, inside[-1].end, tuple(unit.chunk for unit in inside if unit.chunk))
        grouped += [*units[done:first], _Unit("", _reading(label), chunk.start, chunk.end, chunk)]
        done = last
    return grouped + units[done:]


def _in_words(match: Chunk, units: list[_Unit]) -> Chunk:
    parts = tuple(_in_words(part, units) for part in match.parts)
    return Chunk(match.label, units[match.start].start, units[match.end - 1].end, parts)
