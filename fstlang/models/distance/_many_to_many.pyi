from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

class Lattices:
    def __init__(
        self, labels: NDArray[np.int32], offsets: NDArray[np.int32], steps: Sequence[tuple[int, int]], swaps_only: bool
    ) -> None: ...
    def units(self) -> bytes: ...
    def expected_counts(
        self, unit_factors: NDArray[np.float64], pair_weights: NDArray[np.float64]
    ) -> tuple[bytes, float]: ...
    def cheapest(self, unit_costs: NDArray[np.float64], most: int) -> tuple[bytes, bytes, bytes]: ...
