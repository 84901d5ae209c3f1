from collections.abc import Callable

from fstlang.fst.lookup._scanner import Scanner

class Rewriter:
    def __init__(
        self, scanner: Scanner, by_changes: bool, result_of: Callable[[str], tuple[str, float]] | None
    ) -> None: ...
    def rewrite(self, source: str) -> tuple[str, bytes, float]: ...
