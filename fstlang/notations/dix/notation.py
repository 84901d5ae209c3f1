""".dix and .acx as notations."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from fstlang.language.loader import Loader, Notation
from fstlang.language.syntax import Module


class Dix(Notation):
    name = "dix"
    endings = (".dix",)
    stage = "lexicon"

    def read(self, paths: Sequence[Path], loader: Loader) -> Module:
        from fstlang.notations.dix.reader import read_dix

        return read_dix(paths[0], loader)


class Acx(Notation):
    name = "acx"
    endings = (".acx",)
    stage = "rules"

    def read(self, paths: Sequence[Path], loader: Loader) -> Module:
        from fstlang.notations.dix.acx import read_acx

        return read_acx(paths[0], loader)
