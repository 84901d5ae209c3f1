"""Feature templates, and the finding of their features in sentences.

A word's attributes are worked out once and remembered as a run of numbers; a kernel combines them into features.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, repeat
from struct import pack
from threading import Lock
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from fstlang.base.model import Record, require, stored_array, stored_texts
from fstlang.models.tagger import limits
from fstlang.models.tagger.decoding import sentence_ends
from fstlang.models.tagger.linear._features import FeatureIndex
from fstlang.models.tagger.sparse import Integers
from fstlang.models.tagger.tagger import Tagger, stored_tagger
from fstlang.text.analysis import REMEMBERED_WORDS, Morphology, Reading
from fstlang.text.attributes import attribute_named, trigrams
from fstlang.text.multiwords import Gazetteer, gazetteers_record, stored_gazetteers
from fstlang.text.units import Words

PARTS = 3
NO_VALUE = -1
BEYOND_THE_EDGE = "\0"  # no text holds it; its number is 0 in every attribute
OF_MORPHOLOGY = ("analysis", "analyses", "lemma")
_LISTS = ("analysis", "lemma", "trigram")  # a word may have several values of these
_RUNS_LOCK = Lock()  # so that two threads do not compute the same runs


class TemplatePart(NamedTuple):
    attribute: str
    offset: int = 0

    def __str__(self) -> str:
        return f"{self.attribute}[{self.offset}]" if self.offset else self.attribute


Template = tuple[TemplatePart, ...]


@dataclass
class AttributeSources:
    """What attributes can be drawn from, besides the word itself."""

    morphology: Morphology | None = None
    gazetteers: dict[str, Gazetteer] = field(default_factory=dict)  # by attribute, as in `in(City)`
    tagger: Tagger | None = None
    cases: dict[str, str] = field(default_factory=dict)  # how words are mostly written inside a sentence

    def offers(self, name: str) -> bool:
        if name in OF_MORPHOLOGY or name == "tag":
            return bool(self.tagger if name == "tag" else self.morphology)
        return name in self.gazetteers or name in ("usual_case", "trigram") or attribute_named(name) is not None

    def of_words(self, name: str, words: Words) -> Iterable[str | list[str] | None]:
        if attribute := attribute_named(name):
            return attribute(words)
        if name == "usual_case":
            return map(self.cases.get, map(str.lower, words), repeat("unknown"))
        if name == "trigram":
            return map(trigrams, words)
        assert self.morphology
        part = Reading._fields.index("lemma" if name == "lemma" else "tag")
        found = (sorted({reading[part] for reading in readings}) for readings in map(self.morphology.readings, words))
        return map(" ".join, found) if name == "analyses" else found

    def of_sentences(self, name: str, sentences: Sequence[Words]) -> Iterable[str | None]:
        if name == "tag" and self.tagger:
            return chain.from_iterable(self.tagger.label_batch(sentences))
        return chain.from_iterable(map(self.gazetteers[name].marks, sentences))


class Features:
    """Without `listed`, it starts empty and numbers each new value and feature that it meets."""

    def __init__(
        self,
        templates: Sequence[Template],
        sources: AttributeSources,
        values: Sequence[Sequence[str]] | None = None,
        listed: Integers | None = None,
    ) -> None:
        self.templates, self.sources = templates, sources
        self.attributes = attributes_of(templates)
        self._contextual = [name for name in self.attributes if name == "tag" or name in sources.gazetteers]
        self._grows = listed is None
        self._numbers: list[dict[object, int]] = []
        for known in values or [[]] * len(self.attributes):
            numbers = defaultdict[object, int](None, {value: at for at, value in enumerate([BEYOND_THE_EDGE, *known])})
            numbers.default_factory = numbers.__len__
            self._numbers.append(numbers)
        parts = np.full((len(templates), PARTS, 2), -1, np.int32)
        for row, template in zip(parts, templates, strict=True):
            row[: len(template)] = [(self.attributes.index(name), offset) for name, offset in template]
        self._index = FeatureIndex(parts, np.zeros((0, 1 + PARTS), np.int32) if listed is None else listed, self._grows)
        self._runs: dict[object, bytes] = {}

    @classmethod
    def of(
        cls, templates: Sequence[Template], sources: AttributeSources, features: Iterable[tuple[int, Sequence[str]]]
    ) -> Features:
        """With just these features, each the number of a template and its values."""
        numbers: dict[str, dict[str, int]] = {name: {BEYOND_THE_EDGE: 0} for name in attributes_of(templates)}
        listed = []
        for template, values in features:
            tables = [numbers[part.attribute] for part in templates[template]]
            found = [table.setdefault(value, len(table)) for table, value in zip(tables, values, strict=True)]
            listed.append([template, *found, 0, 0][: 1 + PARTS])
        known = [list(table)[1:] for table in numbers.values()]
        return cls(templates, sources, known, np.array(listed, np.int32).reshape(-1, 1 + PARTS))

    @property
    def listed(self) -> Integers:
        return np.frombuffer(self._index.listed(), np.int32).reshape(-1, 1 + PARTS)

    def described(self, features: NDArray[np.integer] | slice) -> list[tuple[int, list[str]]]:
        """The template and the values of each of the features so numbered."""
        values = {name: list(map(str, numbers)) for name, numbers in zip(self.attributes, self._numbers, strict=True)}
        return [
            (template, [values[part.attribute][n] for part, n in zip(self.templates[template], numbers, strict=False)])
            for template, *numbers in self.listed[features].tolist()
        ]

    def find(self, sentences: Sequence[Words]) -> tuple[Integers, Integers]:
        """Offsets and features: word `i` has `features[offsets[i]:offsets[i + 1]]`."""
        keys: list[object] = list(chain.from_iterable(sentences))
        if self._contextual:
            keys = list(zip(keys, *(self.sources.of_sentences(n, sentences) for n in self._contextual), strict=True))
        # Other threads may be reading the old dictionary, so it is replaced, never emptied.
        with _RUNS_LOCK:
            runs = self._runs = self._runs if len(self._runs) < REMEMBERED_WORDS else {}
            if new := [key for key in dict.fromkeys(keys) if key not in runs]:
                runs.update(zip(new, self._runs_of(new), strict=True))
        offsets, found = self._index.find(b"".join(map(runs.__getitem__, keys)), sentence_ends(sentences))
        return np.frombuffer(offsets, np.int32), np.frombuffer(found, np.int32)

    def _numbered(self, numbers: dict[object, int], values: Iterable[object]) -> list[int]:
        if self._grows:
            return [NO_VALUE if value is None else numbers[value] for value in values]
        return list(map(numbers.get, values, repeat(NO_VALUE)))

    def _runs_of(self, keys: list[Any]) -> list[bytes]:
        """A key is a word, or a word with its contextual attributes. The kernel's header describes a run."""
        words, *given = zip(*keys, strict=True) if self._contextual else [keys]
        sizes = [1 + len(self.attributes)] * len(keys)
        columns, tails = [sizes], [b""] * len(keys)
        for name, numbers in zip(self.attributes, self._numbers, strict=True):
            if name in self._contextual:
                columns.append(self._numbered(numbers, given[self._contextual.index(name)]))
            elif name not in _LISTS:
                columns.append(self._numbered(numbers, self.sources.of_words(name, words)))
            else:
                columns.append([-size for size in sizes])
                for at, values in enumerate(cast(Iterable[list[str]], self.sources.of_words(name, words))):
                    tails[at] += pack(f"{1 + len(values)}i", len(values), *self._numbered(numbers, values))
                    sizes[at] += 1 + len(values)
        cells, width = np.array(columns, np.int32).T.tobytes(), 4 * len(columns)
        return [cells[at * width : (at + 1) * width] + tail for at, tail in enumerate(tails)]

    def to_record(self) -> Record:
        return {
            "templates": self.templates,
            "values": [list(numbers)[1:] for numbers in self._numbers],
            "listed": self.listed,
            "gazetteers": gazetteers_record(self.sources.gazetteers),
            "tagger": self.sources.tagger,
            "cases": [list(self.sources.cases), list(self.sources.cases.values())],
        }

    @classmethod
    def from_record(cls, record: Record, morphology: Morphology | None) -> Features:
        cases = dict(zip(*map(stored_texts, record["cases"]), strict=True))
        gazetteers = stored_gazetteers(record["gazetteers"])
        sources = AttributeSources(morphology, gazetteers, stored_tagger(record["tagger"]), cases)
        templates = [tuple(TemplatePart(str(name), int(at)) for name, at in parts) for parts in record["templates"]]
        for template in templates:
            are_sound = all(sources.offers(name) and abs(offset) <= limits.MAX_OFFSET for name, offset in template)
            require(are_sound and 1 <= len(template) <= PARTS, "a feature template is malformed")
        values, listed = list(map(stored_texts, record["values"])), stored_array(record["listed"], np.int32, 2)
        require(len(values) == len(attributes_of(templates)), "the attributes do not add up")
        require(listed.shape[1] == 1 + PARTS and (listed >= 0).all(), "a feature is malformed")
        require((listed[:, 0] < len(templates)).all(), "a feature has no template")
        sizes = (len({BEYOND_THE_EDGE, *known}) for known in values)
        counts = dict(zip(attributes_of(templates), sizes, strict=True))
        bounds = np.array([[*(counts[name] for name, _ in parts), 1, 1][:PARTS] for parts in templates], np.int32)
        require((listed[:, 1:] < bounds.reshape(-1, PARTS)[listed[:, 0]]).all(), "a feature's value is out of range")
        return cls(templates, sources, values, listed)


def attributes_of(templates: Sequence[Template]) -> list[str]:
    return list(dict.fromkeys(part.attribute for template in templates for part in template))
