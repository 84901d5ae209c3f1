"""The arguments and results that the kernels' stubs share."""

from typing import NamedTuple, Protocol

Bytes = bytes | memoryview
RawTable = tuple[Bytes, Bytes, Bytes]  # offsets, arcs, finals


class Table(Protocol):
    @property
    def raw(self) -> RawTable: ...


class Step(NamedTuple):
    """One symbol in one way to split an input. A position is the index of the first step that leaves it."""

    source: int
    target: int
    label: int
    text: str
    strays: bool  # it leaves the split by longest match
    ends_segment: bool
