"""Segments and their distinctive features."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import repeat

from fstlang.base.diagnostics import FstlangError, Span
from fstlang.language.syntax import Chart, Feature

PLUS, MINUS, UNSPECIFIED = "+", "-", "0"
SIGNS = {"+": PLUS, "-": MINUS, "−": MINUS, "–": MINUS, "—": MINUS, "0": UNSPECIFIED}


def feature_key(name: str) -> str:
    """Charts write `delayed release`, `delayedRelease` and `delayed_release` for one feature."""
    return re.sub(r"[\s_.+±\[\]()/-]+", "", name.casefold())


def typable_name(feature: Feature) -> str:
    return re.sub(r"\W+", "_", feature.name).strip("_")


class FeatureSystem:
    """The charts that one file sees, as one. Features go by their keys."""

    def __init__(self, charts: Sequence[Chart]) -> None:
        self.segments = list(dict.fromkeys(segment for chart in charts for segment in chart.segments))
        self.features: dict[str, Feature] = {}
        for chart in charts:
            for key, feature in chart.features.items():
                known = self.features.setdefault(key, feature)
                self.features[key] = feature if known is feature else _joined(known, feature, chart.span)
        self.values_of = cache(self._values_of)
        self._column = cache(self._make_column)
        self._having = cache(self._find_having)

    def _make_column(self, key: str) -> list[str]:
        feature = self.features[key]
        return list(map(feature.values.get, self.segments, repeat(feature.of_others)))

    def _values_of(self, key: str) -> list[str]:
        """A binary feature has both signs and 0, whichever of them its segments have."""
        found = [value for value in dict.fromkeys(self._column(key)) if value != UNSPECIFIED]
        return [PLUS, MINUS, UNSPECIFIED] if not found or PLUS in found or MINUS in found else found

    def is_binary(self, key: str) -> bool:
        return PLUS in self.values_of(key)

    def _find_having(self, key: str, value: str) -> frozenset[int]:
        return frozenset(at for at, own in enumerate(self._column(key)) if own == value)

    def natural_class(self, wanted: Iterable[tuple[str, str]], unwanted: Iterable[tuple[str, str]] = ()) -> list[str]:
        """The segments that have all the first values and none of the others, in the order of their declarations."""
        sets = sorted((self._having(*pair) for pair in wanted), key=len) or [frozenset(range(len(self.segments)))]
        found = sets[0].intersection(*sets[1:]).difference(*(self._having(*pair) for pair in unwanted))
        return [self.segments[at] for at in sorted(found)]

    @cached_property
    def _rows(self) -> dict[str, tuple[str, ...]]:
        return dict(zip(self.segments, zip(*map(self._column, self.features), strict=True), strict=True))

    @cached_property
    def _by_row(self) -> dict[tuple[str, ...], list[str]]:
        alike: dict[tuple[str, ...], list[str]] = {}
        for segment, row in self._rows.items():
            alike.setdefault(row, []).append(segment)
        return alike

    def is_segment(self, text: str) -> bool:
        return text in self._rows

    def changed(self, segment: str, values: Mapping[str, str]) -> list[str]:
        """The segments that differ from it in just those values. What is no segment has no features to keep."""
        if (row := self._rows.get(segment)) is None:
            return self.natural_class(values.items())
        wanted = tuple(map(values.get, self.features, row))
        return [segment] if wanted == row else self._by_row.get(wanted, [])

    def nearest(self, segment: str, values: Mapping[str, str]) -> tuple[str, list[str]] | None:
        """The segment with those values that is most like it, and the other features in which the two differ."""

        def differences(other: str) -> list[str]:
            cells = zip(self.features.items(), self._rows[segment], self._rows[other], strict=True)
            return [feature.name for (key, feature), own, its in cells if own != its and key not in values]

        best = min(self.natural_class(values.items()), key=lambda other: len(differences(other)), default=None)
        return None if best is None else (best, differences(best))


def _joined(first: Feature, second: Feature, place: Span) -> Feature:
    for segment, value in second.values.items():
        if (earlier := first.values.get(segment, value)) != value:
            message = f"the feature {first.name} of {segment} is {value} here, and {earlier} in another declaration"
            raise FstlangError(message, place, "to change a chart's value, put the block right after the chart's name")
    return Feature(first.name, first.values | second.values, first.of_others, first.in_doubt | second.in_doubt)
