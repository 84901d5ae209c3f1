"""The arguments and results that the kernels' stubs share."""

from typing import NamedTuple, Protocol

Bytes = bytes | memoryview
RawTable = tuple[Bytes, Bytes, Bytes]  # offsets, arcs, finals


class KernelTable(Protocol):
    @property
    def raw(self) -> RawTable: ...


class InputStep(NamedTuple):
    """One symbol in one way to split an input. A position is the index of the first step that leaves it."""

    source: int
    target: int
    label: int
    text: str
    is_shorter: bool  # than the longest match, or it follows such a symbol
    ends_segment: bool
