from collections.abc import Callable
from typing import Any

from fstlang.fst._shapes import Table
from fstlang.models.speller._channel import Channel

class Suggester:
    def __init__(
        self,
        words: Table,
        backwards: Table,
        letters_of: Callable[[Any], list[int]],
        capital_costs: list[float],
        channel: Channel,
    ) -> None: ...
    def suggest(
        self,
        typed: list[int],
        has_capital: bool,
        wanted: int,
        near: int,
        far: int,
        slack: float,
        beam: float,
        most_steps: int,
    ) -> tuple[list[tuple[list[int], float, float]], bool]: ...
