import numpy as np
from numpy.typing import NDArray

from fstlang.fst.table import ArcTable, RawTable

class FlagSearch:
    def __init__(
        self,
        table: ArcTable,
        reads_lower: bool,
        move_of: list[int],
        sizes: list[int],
        moves: list[tuple[int, list[int]]],
        budget: int,
    ) -> None: ...
    def look_ahead(self) -> None: ...
    def live_arcs(self) -> bytes: ...
    def unfold(
        self, weights_ahead: NDArray[np.int64], lengths_ahead: NDArray[np.int32], flags_end: int, most: int
    ) -> tuple[RawTable, bool]: ...
