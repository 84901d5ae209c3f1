from fstlang.fst.table import ArcTable

class Index:
    def __init__(
        self,
        table: ArcTable,
        reads_lower: bool,
        flags: list[tuple[str, int, int]],
        features: int,
        is_free_text: bytes,
        wildcard: int,
    ) -> None: ...

def free_text_states(table: ArcTable, is_long_letter: bytes, most_epsilons: int) -> bytes: ...
