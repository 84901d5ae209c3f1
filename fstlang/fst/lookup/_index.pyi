from fstlang.fst._shapes import Table

class Index:
    def __init__(
        self,
        table: Table,
        reads_lower: bool,
        flags: list[tuple[str, int, int]],
        features: int,
        is_long_letter: bytes | None,
        wildcard: int,
    ) -> None: ...
    @property
    def takes_free_text(self) -> bool: ...
