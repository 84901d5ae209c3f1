from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from fstlang.fst._shapes import RawTable

def from_rows(rows: Iterable[Iterable[tuple[int, int, int, float]]], finals: Mapping[int, float]) -> RawTable: ...
def pack(sources: NDArray[np.int32], arcs: NDArray[np.void], finals: NDArray[np.float32]) -> RawTable: ...
