from fstlang._kernels.shapes import Table

class Index:
    def __init__(
        self,
        table: Table,
        reads_lower: bool,
        flags: list[tuple[str, int, int]],
        features: int,
        is_open_above: bool,
        wildcard: int,
    ) -> None: ...
