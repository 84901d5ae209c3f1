from collections.abc import Callable

class Segmenter:
    def __init__(
        self, symbols: list[str], describe: Callable[[str], tuple[str, int]], number_of: Callable[[str], int]
    ) -> None: ...
    def numbers(self, word: str) -> list[int]: ...
