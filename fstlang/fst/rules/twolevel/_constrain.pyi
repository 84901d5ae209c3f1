import numpy as np
from numpy.typing import NDArray

from fstlang.fst.table import ArcTable, RawTable

class Intersector:
    def __init__(
        self, rules: list[tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.bool_]]], pairs: int, most_stored: int
    ) -> None: ...
    def apply(
        self,
        lexicon: ArcTable,
        pairs_reading: list[list[int]],
        labels_written: list[list[int]],
        flags_end: int,
        most_tuples: int,
        most_arcs: int,
    ) -> RawTable | None: ...
