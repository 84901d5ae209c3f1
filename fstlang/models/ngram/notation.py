"""ARPA files as sources."""

from collections.abc import Sequence
from pathlib import Path

from fstlang.language.loader import Loader, Notation
from fstlang.language.syntax import Module


class Arpa(Notation):
    name = "arpa"
    endings = (".arpa", ".lm")

    def read(self, paths: Sequence[Path], loader: Loader) -> Module:
        from fstlang.models.ngram.arpa import read_module

        return read_module(paths, loader)
