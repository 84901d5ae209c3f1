"""twolc as a notation."""

from collections.abc import Sequence
from pathlib import Path

from fstlang.language.loader import Loader, Notation
from fstlang.language.syntax import Module


class Twolc(Notation):
    name = "twolc"
    endings = (".twol", ".twolc")

    def read(self, paths: Sequence[Path], loader: Loader) -> Module:
        from fstlang.notations.twolc.reader import read_twolc

        return read_twolc(paths, loader)
