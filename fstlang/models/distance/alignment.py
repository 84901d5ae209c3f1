"""Minimum edit distance: its table, its alignment, and the transducer that makes the edits.

With transposition this is the optimal string alignment distance: two letters that were swapped are not edited again.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import inf, isclose
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fstlang.base.host import public
from fstlang.base.limits import MAX_WEIGHT, too_large
from fstlang.base.symbols import Inventory, nfc
from fstlang.fst import atoms
from fstlang.fst.algebra import rational, relations
from fstlang.fst.table import Arc, ArcTable
from fstlang.models.distance._edit_table import fill_rows

MAX_CELLS = 10_000_000_000
MAX_TABLE_CELLS = 25_000_000
MAX_SWAPPED_LETTERS = 1_000

Operation = Literal["keep", "substitute", "insert", "delete", "transpose"]

_LETTERS = Inventory()


@dataclass(frozen=True)
class EditCosts:
    insert: float = 1
    delete: float = 1
    substitute: float = 1
    transpose: float | None = None  # None forbids it

    def __post_init__(self) -> None:
        for name, cost in vars(self).items():
            if cost is not None and not 0 <= cost <= MAX_WEIGHT:
                raise ValueError(f"the cost to {name} must be from 0 to {MAX_WEIGHT:g}")


class EditStep(NamedTuple):
    operation: Operation
    source: tuple[str, ...]
    target: tuple[str, ...]


@public
@dataclass(frozen=True, eq=False)
class Alignment:
    source: Sequence[str]
    target: Sequence[str]
    costs: EditCosts
    table: NDArray[np.float64]  # the distance from the first i of the source to the first j of the target

    @property
    def distance(self) -> float:
        return float(self.table[-1, -1])

    def _last_steps(self, i: int, j: int) -> Iterator[tuple[Operation, int, int]]:
        """The ways into a cell that are as cheap as any."""
        source, target, costs = self.source, self.target, self.costs
        moves: list[tuple[Operation, int, int, float]] = []
        if i and j:
            same = source[i - 1] == target[j - 1]
            moves.append(("keep", 1, 1, 0) if same else ("substitute", 1, 1, costs.substitute))
            if min(i, j) > 1 and not same and (source[i - 2], source[i - 1]) == (target[j - 1], target[j - 2]):
                moves.append(("transpose", 2, 2, inf if costs.transpose is None else costs.transpose))
        moves += [("delete", 1, 0, costs.delete), ("insert", 0, 1, costs.insert)]
        for operation, up, left, cost in moves:
            if up <= i and left <= j and isclose(self.table[i - up, j - left] + cost, self.table[i, j], rel_tol=1e-12):
                yield operation, up, left

    def all_steps(self) -> Iterator[list[EditStep]]:
        """Every cheapest alignment, lazily; there may be exponentially many."""
        steps: list[EditStep] = []
        waiting: list[tuple[int, int, int, list[EditStep]]] = [(len(self.source), len(self.target), 0, [])]
        while waiting:
            i, j, depth, step = waiting.pop()
            steps[depth:] = step
            if not i and not j:
                yield steps[::-1]
            for operation, up, left in reversed(list(self._last_steps(i, j))):
                taken = EditStep(operation, tuple(self.source[i - up : i]), tuple(self.target[j - left : j]))
                waiting.append((i - up, j - left, len(steps), [taken]))

    @property
    def steps(self) -> list[EditStep]:
        return next(self.all_steps())


def letters_of(text: str | Sequence[str]) -> Sequence[str]:
    """A text's letters, each with its marks. A list, of words for example, is taken as it is."""
    return _LETTERS.split(nfc(text)) if isinstance(text, str) else text


def _rows(source: Sequence[str], target: Sequence[str], costs: EditCosts, kept: int) -> NDArray[np.float64]:
    codes: dict[str, int] = {}
    first, second = (array("i", [codes.setdefault(letter, len(codes)) for letter in side]) for side in (source, target))
    table = np.empty((kept, len(target) + 1))
    transpose = inf if costs.transpose is None else costs.transpose
    fill_rows(first, second, costs.insert, costs.delete, costs.substitute, transpose, table)
    return table


def distance(source: str | Sequence[str], target: str | Sequence[str], **costs: float | None) -> float:
    """The least cost of turning `source` into `target`.

    The costs are `insert`, `delete` and `substitute`, each 1 unless given, and `transpose`, which is off unless given.
    """
    source, target = letters_of(source), letters_of(target)
    if len(source) * len(target) > MAX_CELLS:
        raise too_large("cells", MAX_CELLS, "compare shorter pieces")
    return float(_rows(source, target, EditCosts(**costs), 3)[len(source) % 3, -1])  # type: ignore[arg-type]


def align(source: str | Sequence[str], target: str | Sequence[str], **costs: float | None) -> Alignment:
    """As `distance`, with the whole `table` and the `steps` of a cheapest alignment."""
    source, target, chosen = letters_of(source), letters_of(target), EditCosts(**costs)  # type: ignore[arg-type]
    if (len(source) + 1) * (len(target) + 1) > MAX_TABLE_CELLS:
        raise too_large("cells in a table", MAX_TABLE_CELLS, "ask for the distance alone")
    return Alignment(source, target, chosen, _rows(source, target, chosen, len(source) + 1))


def edit_table(costs: EditCosts, letters: Iterable[str], most: int | None) -> ArcTable:
    """Maps any string to those within `most` edits, at their cost. Only `letters` can be swapped."""
    edits = [
        rational.weighted(relations.cross(atoms.EMPTY_STRING, atoms.ANY_SYMBOL), costs.insert),
        rational.weighted(relations.cross(atoms.ANY_SYMBOL, atoms.EMPTY_STRING), costs.delete),
        rational.weighted(relations.cross(atoms.ANY_SYMBOL, atoms.ANY_SYMBOL), costs.substitute),
    ]
    if costs.transpose is not None:
        edits.append(_swaps(sorted(set(letters)), costs.transpose))
    one_edit = rational.concat(rational.union(*edits), atoms.ANYTHING)
    return rational.concat(atoms.ANYTHING, rational.repeat(one_edit, 0, most))


def _swaps(letters: Sequence[str], cost: float) -> ArcTable:
    """Deletes a letter, copies the next, and puts the first back: one state for each letter, not for each pair."""
    if len(letters) > MAX_SWAPPED_LETTERS:
        raise too_large("letters to swap", MAX_SWAPPED_LETTERS, "name fewer letters, or leave out transposition")
    alphabet, label_of = atoms.numbered(letters)
    labels = [label_of[letter] for letter in letters]
    rows: list[list[Arc]] = [[(label, 0, 2 + 2 * at, cost) for at, label in enumerate(labels)], []]
    for label in labels:
        rows += [[(other, other, len(rows) + 1, 0) for other in labels if other != label], [(0, label, 1, 0)]]
    return ArcTable.from_rows(alphabet, rows, {1: 0})
