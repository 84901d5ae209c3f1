"""Tables of weights with a column for each tag, in compressed sparse row form, and the matrix of transitions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fstlang.base.model import Record, require, stored_array

EDGE = ""  # in place of a tag: the start of the sentence, and its end

Floats = NDArray[np.float64]
Integers = NDArray[np.int32]


class Sparse(NamedTuple):
    """Row `r` gives the tags `tags[offsets[r]:offsets[r + 1]]`, in order, those `weights`."""

    offsets: Integers
    tags: Integers
    weights: Floats

    @staticmethod
    def of(size: int, rows: ArrayLike, tags: ArrayLike, weights: ArrayLike) -> Sparse:
        """From distinct cells in any order."""
        rows, tags = np.asarray(rows, np.int32), np.asarray(tags, np.int32)
        order = np.lexsort((tags, rows))
        offsets = np.searchsorted(rows[order], np.arange(size + 1)).astype(np.int32)
        return Sparse(offsets, tags[order], np.asarray(weights, np.float64)[order])

    @property
    def size(self) -> int:
        return len(self.offsets) - 1

    @property
    def rows(self) -> Integers:
        """The row of each cell."""
        return np.repeat(np.arange(self.size, dtype=np.int32), np.diff(self.offsets))

    def row(self, number: int) -> list[tuple[int, float]]:
        cells = slice(*self.offsets[number : number + 2])
        return list(zip(self.tags[cells].tolist(), self.weights[cells].tolist(), strict=True))

    @staticmethod
    def from_record(record: Record, size: int, tags: int) -> Sparse:
        offsets, columns = stored_array(record["offsets"], np.int32), stored_array(record["tags"], np.int32)
        table = Sparse(offsets, columns, stored_scores(record["weights"], columns.shape))
        ends_fit = table.size == size and offsets[0] == 0 and offsets[-1] == len(columns)
        require(ends_fit and (offsets[1:] >= offsets[:-1]).all(), "the rows of a table do not add up")
        require(((columns >= 0) & (columns < tags)).all(), "a tag is out of range")
        require((np.diff(table.rows.astype(np.int64) * tags + columns) > 0).all(), "a row is out of order")
        return table


def stored_scores(value: object, shape: tuple[int, ...]) -> Floats:
    """Logarithms, of which minus infinity is one."""
    scores = stored_array(value, np.float64, len(shape))
    require(scores.shape == shape and ((abs(scores) < 1e6) | (scores == -np.inf)).all(), "a score is out of range")
    return scores


def logarithm(probabilities: ArrayLike) -> Floats:
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(probabilities), np.float64)


def transition_matrix(tags: Sequence[str], table: Mapping[str, Mapping[str, float]]) -> Floats:
    """With a last row and column for the edge of the sentence, whose name is EDGE."""
    number_of = {tag: number for number, tag in enumerate((*tags, EDGE))}
    matrix = np.zeros((len(number_of), len(number_of)))
    for before, row in table.items():
        matrix[number_of[before], [number_of[tag] for tag in row]] = list(row.values())
    return matrix
