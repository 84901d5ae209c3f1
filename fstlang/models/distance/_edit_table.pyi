from array import array

import numpy as np
from numpy.typing import NDArray

def fill_rows(
    source_codes: array[int],
    target_codes: array[int],
    insert: float,
    delete: float,
    substitute: float,
    transpose: float,
    table: NDArray[np.float64],
) -> None: ...
