"""Matching patterns at every word of many sentences at once.

Each sentence is laid out as an edge, its words, an edge and a gap. A set of places is an integer with one bit for
each, so that a test is an AND and a step to the next word is a shift. A pattern takes the places where a match may
start to those just after it, or the other way round.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import and_, or_
from typing import TypeVar

from fstlang.text.analysis import Morphology
from fstlang.text.attributes import attribute_named
from fstlang.text.multiwords import Gazetteer
from fstlang.text.token_patterns import WILDCARD, TokenContext, TokenPattern, fits
from fstlang.text.units import Words

Key = TypeVar("Key")


def bits_at(places: Iterable[int]) -> int:
    listed = list(places)
    data = bytearray(max(listed, default=0) // 8 + 1)
    for place in listed:
        data[place >> 3] |= 1 << (place & 7)
    return int.from_bytes(data, "little")


def places_in(bits: int) -> list[int]:
    digits, places = f"{bits:b}"[::-1], []
    at = digits.find("1")
    while at >= 0:
        places.append(at)
        at = digits.find("1", at + 1)
    return places


def grouped(pairs: Iterable[tuple[Key, int]]) -> dict[Key, list[int]]:
    groups = defaultdict(list)
    for key, place in pairs:
        groups[key].append(place)
    return groups


def union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


@dataclass
class Layer:
    """One reading of each word: its first, or its second, and so on."""

    tags: dict[str, int]
    lemmas: Mapping[str, list[int]] = field(default_factory=dict)
    alive: int = 0

    @staticmethod
    def of(tags: Iterable[tuple[str, int]], lemmas: Iterable[tuple[str, int]] = ()) -> Layer:
        sets = {tag: bits_at(places) for tag, places in grouped(tags).items()}
        return Layer(sets, grouped(lemmas), union(sets.values()))


class TokenMatcher:
    """An empty word is a chunk, of which only the tag can be tested."""

    def __init__(
        self,
        sentences: Sequence[Words],
        gazetteers: Mapping[str, Gazetteer],
        morphology: Morphology | None = None,
        known: Collection[str] = (),
    ) -> None:
        self.gazetteers, self.morphology, self.known = gazetteers, morphology, known
        self.words: list[str] = []
        self.ranges = []  # the places of each sentence's words
        for words in sentences:
            self.ranges.append(range(len(self.words) + 1, len(self.words) + 1 + len(words)))
            self.words += ["", *words, "", ""]
        starts, stops = bits_at(r.start for r in self.ranges), bits_at(r.stop for r in self.ranges)
        self.edges, self.anywhere = starts >> 1 | stops, (2 << len(self.words)) - 1
        self.everything = stops - starts
        self.layers: list[Layer] = []
        self._by_attribute: dict[str, dict[str | None, list[int]]] = {}
        self._tested: dict[TokenPattern, int] = {}
        self._entries: dict[str, dict[int, int]] = {}

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        return grouped((word, place) for place, word in enumerate(self.words) if word)

    def passing(self, test: TokenPattern, layers: Sequence[Layer]) -> int:
        """The words that pass a test. A tag is there if one of the layers has it."""
        match test.operator:
            case "tag" if WILDCARD not in test.text:
                return union(layer.tags.get(test.text, 0) & layer.alive for layer in layers)
            case "tag" | "parts":
                tagged = ((tag, bits & layer.alive) for layer in layers for tag, bits in layer.tags.items())
                return union(bits for tag, bits in tagged if self._has(tag, test))
            case "lemma":
                return union(bits_at(layer.lemmas.get(test.text, ())) & layer.alive for layer in layers)
            case "and":
                return reduce(and_, (self.passing(part, layers) for part in test.parts))
            case "or":
                return union(self.passing(part, layers) for part in test.parts)
            case "not":
                return self.everything & ~self.passing(test.parts[0], layers)
            case "only":
                failing = (layer.alive & ~self.passing(test.parts[0], [layer]) for layer in self.layers)
                return self.everything & ~union(failing)
            case "any":
                return self.everything
        if test not in self._tested:
            self._tested[test] = bits_at(self._spelt_so(test))
        return self._tested[test]

    def _has(self, tag: str, test: TokenPattern) -> bool:
        if test.operator == "tag":
            return fits(tag, test.text)
        return bool(
            self.morphology and {*self.morphology.tag_set.tags_in(test.text)} <= {*self.morphology.tag_set.tags_in(tag)}
        )

    def _spelt_so(self, test: TokenPattern) -> Iterable[int]:
        if test.operator == "attribute":
            if test.attribute not in self._by_attribute and (attribute := attribute_named(test.attribute)):
                groups = self._by_attribute[test.attribute] = defaultdict(list)
                for value, places in zip(attribute(self._places), self._places.values(), strict=True):
                    groups[value] += places
            return self._by_attribute[test.attribute].get(test.text, ())
        holds = (
            (lambda word: word not in self.known) if test.operator == "unknown" else self.gazetteers[test.text].holds
        )
        return (place for word, places in self._places.items() if holds(word) for place in places)

    def stretches(self, pattern: TokenPattern) -> dict[int, int]:
        """For a test, an edge or a gazetteer: where its matches of each length start."""
        if pattern.operator != "in":
            return {1: self.edges if pattern.operator == "edge" else self.passing(pattern, self.layers)}
        if pattern.text not in self._entries:
            lengths = self.gazetteers[pattern.text].lengths
            found = grouped((length, at) for at in range(len(self.words)) for length in lengths(self.words, at))
            self._entries[pattern.text] = {length: bits_at(places) for length, places in found.items()}
        return self._entries[pattern.text]

    def across(self, pattern: TokenPattern, places: int, *, forwards: bool) -> int:
        if not places:
            return 0
        match pattern.operator:
            case "sequence" | "role":
                for part in pattern.parts if forwards else pattern.parts[::-1]:
                    places = self.across(part, places, forwards=forwards)
                return places
            case "or":
                return union(self.across(part, places, forwards=forwards) for part in pattern.parts)
            case "repeat":
                return self._repeated(pattern, places, forwards=forwards)
        stretches = self.stretches(pattern).items()
        return union((places & at) << length if forwards else places >> length & at for length, at in stretches)

    def _repeated(self, pattern: TokenPattern, places: int, *, forwards: bool) -> int:
        [part] = pattern.parts
        for _ in range(pattern.least):
            places = self.across(part, places, forwards=forwards)
        if pattern.most is None and part.is_one_word:
            # Runs of 1, 2, 4, ... words, so that a long sentence takes few steps.
            runs, length = self.passing(part, self.layers), 1
            while runs:
                places |= (places & runs) << length if forwards else places >> length & runs
                runs, length = runs & runs >> length, length * 2
            return places
        fresh, count = places, pattern.least
        while fresh and count != pattern.most:
            fresh, count = self.across(part, fresh, forwards=forwards) & ~places, count + 1
            places |= fresh
        return places

    def bounds(self, context: TokenContext) -> tuple[int, int]:
        """The places that have the left side just before them, and those at which the right side starts."""
        left, right = context
        return self.across(left, self.anywhere, forwards=True), self.across(right, self.anywhere, forwards=False)

    def within(self, contexts: Sequence[TokenContext]) -> int:
        """The single words that stand in one of the contexts; with none, all."""
        return union(left & right >> 1 for left, right in map(self.bounds, contexts or [TokenContext()]))
