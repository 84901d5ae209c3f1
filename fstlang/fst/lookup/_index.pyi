from fstlang.fst._shapes import KernelTable

class Index:
    def __init__(
        self,
        table: KernelTable,
        reads_lower: bool,
        flags: list[tuple[str, int, int]],
        features: int,
        is_free_text: bytes,
        wildcard: int,
    ) -> None: ...

def free_text_states(table: KernelTable, is_long_letter: bytes, most_epsilons: int) -> bytes: ...
