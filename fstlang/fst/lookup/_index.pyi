from fstlang.fst._shapes import Table

class Index:
    def __init__(
        self,
        table: Table,
        reads_lower: bool,
        flags: list[tuple[str, int, int]],
        features: int,
        is_free_text: bytes,
        wildcard: int,
    ) -> None: ...

def free_text_states(table: Table, is_long_letter: bytes, most_epsilons: int) -> bytes: ...
