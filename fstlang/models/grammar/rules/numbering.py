"""Numbering things in the order in which they are found."""

from collections.abc import Hashable
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)


class Numbering(Generic[Key]):
    """A loop over `keys` also visits those that it adds."""

    def __init__(self, *first: Key) -> None:
        self.keys = list(first)
        self.numbers = {key: number for number, key in enumerate(first)}

    def __call__(self, key: Key) -> int:
        if (number := self.numbers.setdefault(key, len(self.keys))) == len(self.keys):
            self.keys.append(key)
        return number
