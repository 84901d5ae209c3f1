"""The trellis of one sentence: its best path, and its forward, backward and posterior probabilities."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fstlang.base.host import public
from fstlang.models.tagger.sparse import Floats, Integers
from fstlang.text.units import Words

CELL = np.dtype(
    [
        *((name, "i4") for name in ("tag", "first", "last", "back")),
        *((name, "f8") for name in ("score", "emission", "norm")),
    ]
)


@public
@dataclass(frozen=True)
class Trellis:
    """Each table has a row for each word and a column for each of `tags`. Those named `log_` cannot underflow.

    For a CRF, only `posteriors` are probabilities; the other tables hold scores that are yet to be normalised.
    """

    words: Words
    tags: tuple[str, ...]
    stuck: int | None  # the first word that no path gets past; the number of words if no path can end
    cells: NDArray[np.void]  # the first is the start; unless it is stuck, the last is the end
    cell_tags: NDArray[np.int64]
    column_ends: Integers
    cell_forward: Floats
    cell_backward: Floats
    cell_steps: Floats  # into each cell in turn, from each of its sources; empty if they are too many to draw
    has_emissions: bool  # whether a step and an emission are each a probability, as in an HMM

    @property
    def log_total(self) -> float:
        """The natural logarithm of `total`."""
        return float(self.cell_forward[-1]) if self.stuck is None else -np.inf

    @property
    def log_best(self) -> float:
        """The natural logarithm of `best`."""
        return float(self.cells["score"][-1]) if self.stuck is None else -np.inf

    @property
    def total(self) -> float:
        """The probability summed over all paths."""
        return float(np.exp(self.log_total))

    @property
    def best(self) -> float:
        """The probability of the best path."""
        return float(np.exp(self.log_best))

    @cached_property
    def path_cells(self) -> list[int]:
        if self.stuck is not None:
            return []
        back, path = self.cells["back"], [len(self.cells) - 1]
        for _ in self.words:
            path.append(int(back[path[-1]]))
        return path[:0:-1]

    @property
    def path(self) -> list[str]:
        """The best tags; none if every path has probability zero."""
        return [self.tags[tag] for tag in self.cell_tags[self.path_cells].tolist()]

    @cached_property
    def cell_words(self) -> NDArray[np.int64]:
        """The word of each cell; -1 for the start."""
        return np.repeat(np.arange(len(self.column_ends)) - 1, np.diff(self.column_ends, prepend=0))

    def _table(self, values: Floats, combine: np.ufunc) -> Floats:
        """Several cells may have one tag, as when they stand for pairs of tags. They are combined."""
        table = np.full((len(self.words), len(self.tags)), -np.inf)
        inside = (self.cell_words >= 0) & (self.cell_words < len(self.words))
        combine.at(table, (self.cell_words[inside], self.cell_tags[inside]), values[inside])
        return table

    @cached_property
    def log_viterbi(self) -> Floats:
        """The natural logarithm of `viterbi`."""
        return self._table(self.cells["score"], np.maximum)

    @cached_property
    def log_forward(self) -> Floats:
        """The natural logarithm of `forward`."""
        return self._table(self.cell_forward, np.logaddexp)

    @cached_property
    def log_backward(self) -> Floats:
        """The natural logarithm of `backward`."""
        plain = self._table(self.cell_backward, np.maximum)
        return np.subtract(self._log_joint, self.log_forward, out=plain, where=self.log_forward > -np.inf)

    @cached_property
    def _log_joint(self) -> Floats:
        return self._table(self.cell_forward + self.cell_backward, np.logaddexp)

    @property
    def viterbi(self) -> Floats:
        """The probability of the best path that ends in each tag at each word."""
        return np.exp(self.log_viterbi)

    @property
    def forward(self) -> Floats:
        """The probability of the words so far, and of each tag at the last of them."""
        return np.exp(self.log_forward)

    @property
    def backward(self) -> Floats:
        """The probability of the words that follow, given each tag. With trigrams, its mean over the tag before."""
        return np.exp(self.log_backward)

    @property
    def cell_posteriors(self) -> Floats:
        return np.exp(self.cell_forward + self.cell_backward - self.log_total)

    @cached_property
    def posteriors(self) -> Floats:
        """The probability of each tag, given the whole sentence."""
        return np.exp(self._log_joint - (self.log_total if self.stuck is None else 0))
