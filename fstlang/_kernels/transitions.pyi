from collections.abc import Callable

from fstlang._kernels.index import Index
from fstlang._kernels.shapes import Step

class Transitions:
    def __init__(
        self,
        index: Index,
        spellings: list[bytes],
        steps_of_letter: Callable[[int], tuple[Step, ...]],
    ) -> None: ...
