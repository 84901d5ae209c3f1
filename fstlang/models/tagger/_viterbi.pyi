from collections.abc import Callable

from fstlang.models.tagger.decoding import Potentials
from fstlang.models.tagger.sparse import Floats, Integers

class Decoder:
    def __init__(
        self, scores: Potentials, closed: bool, normalizes: bool, most_cells: int, too_large: Callable[[], Exception]
    ) -> None: ...
    def best_tags(self, offsets: Integers, rows: Integers, ends: Integers, beam: float, greedy: bool) -> bytes: ...
    def steps(self, cells: bytes) -> bytes: ...
    def trellis(
        self, offsets: Integers, rows: Integers, counts: Floats | None
    ) -> tuple[int, bytes, bytes, bytes, bytes]: ...
