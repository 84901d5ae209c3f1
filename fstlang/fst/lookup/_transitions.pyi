from collections.abc import Callable

from fstlang.fst.lookup._index import Index
from fstlang.fst.lookup.spellings import InputStep

class Transitions:
    def __init__(
        self,
        index: Index,
        spellings: list[bytes],
        steps_of_letter: Callable[[int], tuple[InputStep, ...]],
        most: dict[str, int],
        folding_mark: bytes = b"",
    ) -> None: ...
