import numpy as np
from numpy.typing import NDArray

class Learner:
    def __init__(
        self, values: NDArray[np.int32], gold: NDArray[np.int32], templates: NDArray[np.int32], least_gain: int
    ) -> None: ...
    def next_rule(self) -> tuple[int, int, list[int]] | None: ...
