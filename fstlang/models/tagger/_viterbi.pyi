from collections.abc import Callable
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

class _Sparse(Protocol):
    @property
    def offsets(self) -> NDArray[np.int32]: ...
    @property
    def tags(self) -> NDArray[np.int32]: ...
    @property
    def weights(self) -> NDArray[np.float64]: ...

class _Contexts(Protocol):
    @property
    def numbers(self) -> NDArray[np.int32]: ...
    @property
    def backoffs(self) -> NDArray[np.float64]: ...
    @property
    def followers(self) -> _Sparse: ...

class Decoder:
    def __init__(
        self,
        rows: _Sparse,
        transitions: NDArray[np.float64],
        contexts: _Contexts | None,
        closed: bool,
        normalizes: bool,
        most_cells: int,
        too_large: Callable[[], Exception],
    ) -> None: ...
    def best_tags(
        self,
        word_offsets: NDArray[np.int32],
        word_rows: NDArray[np.int32],
        sentence_ends: NDArray[np.int32],
        beam: float,
        greedy: bool,
    ) -> bytes: ...
    def trellis(
        self, word_offsets: NDArray[np.int32], word_rows: NDArray[np.int32], step_counts: NDArray[np.float64] | None
    ) -> tuple[int, bytes, bytes, bytes, bytes]: ...
