from collections.abc import Callable
from typing import Any

class Letters:
    def __init__(self, column_of: Callable[[str], int]) -> None: ...

def find_matches(
    letters: Letters, dense: object, source: str, whole_tokens: bool, neighbours: Letters | None, firsts: list[int]
) -> bytes: ...
def split_text(
    letters: Letters, acceptors: tuple[object, ...], signs: tuple[int, int, int], source: str, ending_breaks: int
) -> tuple[bytes, bytes]: ...
def cut_out(
    source: str, bounds: bytes, group_ends: bytes, token_class: type[tuple[str, int, int]] | None, shift: int
) -> list[list[Any]]: ...
