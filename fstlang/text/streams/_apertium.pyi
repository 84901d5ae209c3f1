from collections.abc import Callable

from fstlang.fst.lookup._scanner import Scanner

class UnitWriter:
    scanner: Scanner
    marks_folding: bool
    recases_all: bool
    def __init__(
        self,
        scanner: Scanner,
        results_of: Callable[[str], list[tuple[bytes, int]]],
        writes_own_paths: bool,
        best: int,
        shows_weights: bool,
    ) -> None: ...

class Analyser(UnitWriter):
    restores_case: bool
    is_lttoolbox: bool
    def feed(self, stream: bytes, is_last: bool) -> tuple[bytes, int, int]: ...

class Generator(UnitWriter):
    spelling_of: Callable[[str], str]
    shows_marks: bool
    keeps_tags: bool
    def feed(self, stream: bytes, is_last: bool) -> tuple[bytes, int, int]: ...
