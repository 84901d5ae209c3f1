"""Lists that are computed as far as they are read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count, takewhile
from sys import maxsize
from typing import NamedTuple, TypeVar, overload

from fstlang.base.limits import too_large
from fstlang.models.grammar import limits

Element = TypeVar("Element", covariant=True)


class Need(NamedTuple):
    """A producer yields this to wait for an element of another list. A call would recurse as deep as a tree is."""

    source: LazyList[object]
    position: int


def tree_too_large() -> Exception:
    return too_large("nodes in one tree", limits.MAX_TREE_NODES, "look for empty rules that double at each level")


class LazyList(Sequence[Element]):
    def __init__(self, producer: Iterator[Element | Need]) -> None:
        self.found: list[Element] = []
        self.producer: Iterator[Element | Need] | None = producer  # None once it has ended

    def has(self, position: int) -> bool:
        pending: list[tuple[LazyList[object], int]] = [(self, position)]
        while pending:
            source, wanted = pending[-1]
            if wanted < len(source.found) or source.producer is None:
                pending.pop()
            elif (made := next(source.producer, None)) is None:
                source.producer = None
            elif type(made) is not Need:
                source.found.append(made)
            elif len(pending) < limits.MAX_TREE_NODES:
                pending.append(made)
            else:
                raise tree_too_large()
        return position < len(self.found)

    @overload
    def __getitem__(self, index: int) -> Element: ...
    @overload
    def __getitem__(self, index: slice) -> list[Element]: ...
    def __getitem__(self, index: int | slice) -> Element | list[Element]:
        bounds = (index.stop, index.start or 0, index.step or 0) if isinstance(index, slice) else (index,)
        self.has(maxsize if bounds[0] is None or min(bounds) < 0 else bounds[0])
        return self.found[index]

    def __iter__(self) -> Iterator[Element]:
        return map(self.found.__getitem__, takewhile(self.has, count()))

    def __len__(self) -> int:
        self.has(maxsize)
        return len(self.found)

    def __bool__(self) -> bool:
        return self.has(0)
