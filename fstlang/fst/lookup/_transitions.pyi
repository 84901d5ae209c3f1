from collections.abc import Callable

from fstlang.fst._shapes import Step
from fstlang.fst.lookup._index import Index

class Transitions:
    def __init__(
        self,
        index: Index,
        spellings: list[bytes],
        steps_of_letter: Callable[[int], tuple[Step, ...]],
    ) -> None: ...
