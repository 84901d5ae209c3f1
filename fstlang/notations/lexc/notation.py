"""lexc as a notation."""

from collections.abc import Sequence
from pathlib import Path

from fstlang.language.loader import Loader, Notation
from fstlang.language.syntax import Module


class Lexc(Notation):
    name = "lexc"
    endings = (".lexc",)
    joins_files = True

    def read(self, paths: Sequence[Path], loader: Loader) -> Module:
        from fstlang.notations.lexc.reader import read_lexc_files

        return read_lexc_files(paths, loader)
