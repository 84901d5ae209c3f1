"""lexd as a notation."""

from collections.abc import Sequence
from pathlib import Path

from fstlang.language.loader import Loader, Notation
from fstlang.language.syntax import Module


class Lexd(Notation):
    name = "lexd"
    endings = (".lexd",)

    def read(self, paths: Sequence[Path], loader: Loader) -> Module:
        from fstlang.notations.lexd.reader import read_lexd

        return read_lexd(paths, loader)
