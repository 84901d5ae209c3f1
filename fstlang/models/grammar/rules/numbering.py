"""Breadth-first search, by numbering things as they are found."""

from collections.abc import Callable, Hashable, Iterable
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


def reachable(start: Key, successors: Callable[[Key], Iterable[Key]]) -> list[Key]:
    found, seen = [start], {start}
    for key in found:
        found += (fresh := dict.fromkeys(following for following in successors(key) if following not in seen))
        seen.update(fresh)
    return found
