"""The edit distance of two texts, as a result."""

from collections.abc import Sequence
from typing import NamedTuple

from fstlang.models.distance.alignment import Alignment, align, distance
from fstlang.models.distance.tables import alignment_rows, cost_text, table_rows


class EditDistance(NamedTuple):
    """The distance alone needs no table, so the alignment is made only if it is asked for."""

    source: str
    target: str
    costs: dict[str, float | None]
    by_words: bool
    with_table: bool

    def _units(self, text: str) -> Sequence[str]:
        return text.split() if self.by_words else text

    def distance_text(self) -> str:
        return cost_text(distance(self._units(self.source), self._units(self.target), **self.costs))

    def alignment(self) -> Alignment:
        return align(self._units(self.source), self._units(self.target), **self.costs)

    def tables(self) -> tuple[list[list[str]], list[list[str]], str]:
        """The table of distances, the two texts lined up, and the distance."""
        alignment = self.alignment()
        return table_rows(alignment), alignment_rows(alignment), cost_text(alignment.distance)
