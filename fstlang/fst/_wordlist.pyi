import numpy as np
from numpy.typing import NDArray

from fstlang.fst.table import RawTable

def wordlist(
    labels: NDArray[np.int32],
    upper_offsets: NDArray[np.int32],
    lower_offsets: NDArray[np.int32],
    weights: NDArray[np.float32],
) -> RawTable: ...
