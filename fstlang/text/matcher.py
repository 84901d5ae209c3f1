"""Matching token patterns at every word of many sentences at once, by parallel bit streams (Cameron et al. 2014).

Each sentence is laid out as an edge, its words, an edge and a gap. A set of places is an integer with one bit for
each, so a test is an AND, a step to the next word is a shift, and either costs one machine operation for 30 places.
A pattern maps the places where a match may start to those just after it, or the other way round. That settles
contexts and finds where matches start; a `PatternMachine` then follows the same bits to a match's end and groups.
A pattern without loops takes O(words x its size); a loop is repeated until it reaches no new place.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, cached_property, reduce
from operator import and_, or_
from typing import TYPE_CHECKING, TypeVar

from fstlang.text.analysis import Reading, TagSet
from fstlang.text.attributes import attribute_named
from fstlang.text.multiwords import Gazetteer
from fstlang.text.spans import Chunk
from fstlang.text.token_patterns import WILDCARD, TokenContext, TokenPattern, fits
from fstlang.text.units import Words

if TYPE_CHECKING:
    from fstlang.text.pattern_machine import PatternMachine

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


class Layer:
    """One reading of each cohort: its first, or its second, and so on."""

    def __init__(self, readings: Mapping[int, Reading]) -> None:
        self.readings = readings  # by place, as they were before any rule
        by_tag = grouped((reading.tag, place) for place, reading in readings.items())
        self.tags = {tag: bits_at(places) for tag, places in by_tag.items()}
        self.alive = union(self.tags.values())
        self.tested: dict[TokenPattern, int] = {}  # the readings that pass, alive or not

    @cached_property
    def lemmas(self) -> dict[str, list[int]]:
        return grouped((reading.lemma, place) for place, reading in self.readings.items())

    def retag(self, places: int, new_tag: str) -> int:
        """Returns the places that had another tag."""
        if places := places & ~self.tags.get(new_tag, 0):
            self.tags, self.tested = {tag: bits & ~places for tag, bits in self.tags.items()}, {}
            self.tags[new_tag] = self.tags.get(new_tag, 0) | places
        return places


class TokenMatcher:
    """An empty word is a chunk, of which only the tag can be tested. Tags and lemmas are in the `layers`."""

    def __init__(
        self, sentences: Sequence[Words], gazetteers: Mapping[str, Gazetteer], tag_set: TagSet | None = None
    ) -> None:
        self.gazetteers = gazetteers
        self.known: Collection[str] = ()  # the words that fail the test `unknown`
        self.words: list[str] = []
        self.ranges = []  # the places of each sentence's words
        for words in sentences:
            self.ranges.append(range(len(self.words) + 1, len(self.words) + 1 + len(words)))
            self.words += ["", *words, "", ""]
        starts, stops = bits_at(r.start for r in self.ranges), bits_at(r.stop for r in self.ranges)
        self.edges, self.anywhere = starts >> 1 | stops, (2 << len(self.words)) - 1
        self.everything = stops - starts
        self.layers: list[Layer] = []
        self._tags_in = cache(lambda text: frozenset(tag_set.tags_in(text) if tag_set else [text]))
        self._by_attribute: dict[str, dict[str | None, list[int]]] = {}
        self._tested: dict[TokenPattern, int] = {}
        self._entries: dict[str, dict[int, int]] = {}

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        return grouped((word, place) for place, word in enumerate(self.words) if word)

    def cohorts(self, places: int) -> dict[int, list[Reading]]:
        """The readings that are left at each of the places."""
        cohorts: dict[int, list[Reading]] = {}
        for layer in self.layers:
            for tag, bits in layer.tags.items():
                for place in places_in(bits & layer.alive & places):
                    if (reading := layer.readings[place]).tag != tag:
                        reading = Reading(tag, reading.lemma, reading.lemma and reading.lemma + tag)
                    if reading not in cohorts.setdefault(place, []):
                        cohorts[place].append(reading)
        return cohorts

    def passing(self, test: TokenPattern, layers: Sequence[Layer]) -> int:
        """The words that pass a test. A tag is there if one of the layers has it."""
        match test.operator:
            case "tag" if WILDCARD not in test.text:
                return union(layer.tags.get(test.text, 0) & layer.alive for layer in layers)
            case "tag" | "parts" | "lemma":
                return union(self._readings_passing(test, layer) & layer.alive for layer in layers)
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
            self._tested[test] = bits_at(self._words_passing(test))
        return self._tested[test]

    def _readings_passing(self, test: TokenPattern, layer: Layer) -> int:
        if test not in layer.tested:
            if test.operator == "lemma":
                layer.tested[test] = bits_at(layer.lemmas.get(test.text, ()))
            else:
                layer.tested[test] = union(bits for tag, bits in layer.tags.items() if self._has(tag, test))
        return layer.tested[test]

    def _has(self, tag: str, test: TokenPattern) -> bool:
        return fits(tag, test.text) if test.operator == "tag" else self._tags_in(test.text) <= self._tags_in(tag)

    def _words_passing(self, test: TokenPattern) -> Iterable[int]:
        if test.operator == "attribute":
            if test.attribute not in self._by_attribute and (attribute := attribute_named(test.attribute)):
                groups = self._by_attribute[test.attribute] = defaultdict(list)
                for value, places in zip(attribute(self._places), self._places.values(), strict=True):
                    groups[value] += places
            return self._by_attribute[test.attribute].get(test.text, ())
        holds = (lambda w: w not in self.known) if test.operator == "unknown" else self.gazetteers[test.text].holds
        return (place for word, places in self._places.items() if holds(word) for place in places)

    def _extents(self, pattern: TokenPattern) -> dict[int, int]:
        """For a test, an edge or a gazetteer: where its matches of each length start."""
        if pattern.operator != "in":
            return {1: self.edges if pattern.operator == "edge" else self.passing(pattern, self.layers)}
        if pattern.text not in self._entries:
            lengths = self.gazetteers[pattern.text].lengths
            found = grouped((length, at) for at in range(len(self.words)) for length in lengths(self.words, at))
            self._entries[pattern.text] = {length: bits_at(places) for length, places in sorted(found.items())}
        return self._entries[pattern.text]

    def _across(self, pattern: TokenPattern, places: int, *, forwards: bool) -> int:
        if not places:
            return 0
        match pattern.operator:
            case "sequence" | "role":
                for part in pattern.parts if forwards else pattern.parts[::-1]:
                    places = self._across(part, places, forwards=forwards)
                return places
            case "or":
                return union(self._across(part, places, forwards=forwards) for part in pattern.parts)
            case "repeat":
                return self._repeated(pattern, places, forwards=forwards)
        extents = self._extents(pattern).items()
        return union((places & at) << length if forwards else places >> length & at for length, at in extents)

    def _repeated(self, pattern: TokenPattern, places: int, *, forwards: bool) -> int:
        [part] = pattern.parts
        for _ in range(pattern.least):
            places = self._across(part, places, forwards=forwards)
        if pattern.most is None and part.is_one_word:
            # Runs of 1, 2, 4, ... words, so that the steps grow as the logarithm of the longest run.
            runs, length = self.passing(part, self.layers), 1
            while runs:
                places |= (places & runs) << length if forwards else places >> length & runs
                runs, length = runs & runs >> length, length * 2
            return places
        fresh, count = places, pattern.least
        while fresh and count != pattern.most:
            fresh, count = self._across(part, fresh, forwards=forwards) & ~places, count + 1
            places |= fresh
        return places

    def _bounds(self, context: TokenContext) -> tuple[int, int]:
        """The places that have the left side just before them, and those at which the right side starts."""
        left, right = context
        return self._across(left, self.anywhere, forwards=True), self._across(right, self.anywhere, forwards=False)

    def within(self, contexts: Sequence[TokenContext]) -> int:
        """The single words that stand in one of the contexts; with none, all."""
        return union(left & right >> 1 for left, right in map(self._bounds, contexts or [TokenContext()]))

    def matches(self, machine: PatternMachine, *, share_last_group: bool = False) -> dict[int, list[Chunk]]:
        """The leftmost longest matches, by the number of their sentence. They overlap only in a shared group."""
        starts, ends = [], []
        for left, right in map(self._bounds, machine.contexts):
            starts.append(set(places_in(left & self._across(machine.rule.pattern, right, forwards=False))))
            ends.append(set(places_in(right)) if starts[-1] else set())
        if not any(starts):
            return {}
        extents = {
            label: [(length, set(places_in(bits))) for length, bits in self._extents(test).items()]
            for label, test in machine.tests.items()
        }
        matches: dict[int, list[Chunk]] = {}
        seen: list[set[tuple[int, int]]] = [set() for _ in starts]
        origins, free = [places.start for places in self.ranges], 0
        for start in sorted(set().union(*starts)):
            if start >= free:
                origin = origins[sentence := bisect_right(origins, start) - 1]
                searches = zip(starts, ends, seen, strict=True)
                found = [machine.longest(start, extents, to, met, origin) for at, to, met in searches if start in at]
                if match := max(filter(None, found), key=lambda chunk: chunk.end, default=None):
                    matches.setdefault(sentence, []).append(match)
                    free = origin + match.end
                    if share_last_group and match.parts and match.parts[-1].start > match.start:
                        free, seen = origin + match.parts[-1].start, [set() for _ in starts]
        return matches
