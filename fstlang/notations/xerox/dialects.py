"""Whose reading of the Xerox notation a file gets. docs/other-tools.md lists where the readings differ."""

from enum import StrEnum
from pathlib import Path

from fstlang.base.files import ending_of


class Dialect(StrEnum):
    FOMA = "foma"
    HFST = "HFST"
    # Such files are run by all three tools. They are read as foma reads them, but where xfst sides with HFST.
    XFST = "xfst"

    @staticmethod
    def of(file_name: str) -> "Dialect":
        return {".foma": Dialect.FOMA, ".xfst": Dialect.XFST}.get(ending_of(Path(file_name)), Dialect.HFST)
