import numpy as np
from numpy.typing import NDArray

from fstlang.fst.table import ArcTable, RawTable

def write_lookup_tables(
    table: ArcTable, numbers: NDArray[np.int32], flags_end: int, symbols: int
) -> tuple[bytes, bytes]: ...
def read_lookup_tables(index: bytes, transitions: bytes, is_weighted: bool, is_silent: bytes) -> RawTable: ...
def read_vector_fst(data: memoryview, states: int, start: int) -> tuple[RawTable, int]: ...
