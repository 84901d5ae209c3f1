"""A lexicon whose entries a grammar tells apart by their attributes, as `explain` keeps it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fstlang.base.diagnostics import Source
from fstlang.base.model import Record
from fstlang.language.conditions import AttributeTest, attribute_text

NOWHERE = Source("", "").span(0, 0)


class TakingParadigm(NamedTuple):
    name: str
    place: str
    rows: NDArray[np.int32]
    cells: list[list[str]]  # the tags of each, gaps among them
    gaps: list[str]  # for each cell the place where it is declared a gap, if it is one


@dataclass(eq=False)
class EntryTable:
    """Each column is one text with a line for each row, since most explanations look at a few rows only."""

    name: str
    file: str
    lines: NDArray[np.int32]
    columns: dict[str, str]  # `lemma`, `form`, and those that a condition tests or that replace a stem or a cell
    tests: list[AttributeTest]
    replacing: list[str]
    paradigms: list[TakingParadigm]
    symbols: list[str]  # by which its entries are split

    @cached_property
    def values(self) -> dict[str, list[str]]:
        return {name: text.split("\n") for name, text in self.columns.items()}

    def place_of(self, row: int) -> str:
        return f"{self.file}:{self.lines[row]}"

    def cited(self, row: int) -> str:
        return f"{self.values['lemma'][row]} ({self.place_of(row)})"

    def described(self, row: int, attributes: Sequence[str]) -> str:
        return " and ".join(attribute_text(name, self.values[name][row]) for name in attributes)

    def paradigms_of(self, row: int) -> list[TakingParadigm]:
        return [paradigm for paradigm in self.paradigms if row in paradigm.rows]

    def to_record(self) -> Record:
        tests = [[test.attribute, list(test.values), list(test.patterns)] for test in self.tests]
        fields = {name: getattr(self, name) for name in self.__dataclass_fields__}
        return fields | {"tests": tests, "paradigms": [[*paradigm] for paradigm in self.paradigms]}

    @classmethod
    def from_record(cls, record: Record) -> EntryTable:
        tests = [AttributeTest(NOWHERE, name, tuple(one), tuple(other)) for name, one, other in record["tests"]]
        return replace(cls(**record), tests=tests, paradigms=[TakingParadigm(*row) for row in record["paradigms"]])
