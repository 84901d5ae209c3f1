"""Finished machines as sources."""

from collections.abc import Sequence
from pathlib import Path

from fstlang.language.lexer import Lexer
from fstlang.language.loader import Loader, Notation
from fstlang.language.syntax import Module


class AttText(Notation):
    name = "att"
    endings = (".att",)
    lexer = Lexer()

    def read(self, paths: Sequence[Path], loader: Loader) -> Module:
        from fstlang.notations.machines.att import read_att

        return read_att(paths, loader)


class Binary(Notation):
    name = "binary"
    endings = (".bin", ".far", ".fomabin", ".fsm", ".fst", ".hfst", ".hfstol", ".ofst")

    def read(self, paths: Sequence[Path], loader: Loader) -> Module:
        from fstlang.notations.machines.binaries import read_binary

        return read_binary(paths, loader)
