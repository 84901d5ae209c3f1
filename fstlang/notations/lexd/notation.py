"""lexd as a notation."""

from collections.abc import Sequence
from pathlib import Path

from fstlang.language.loader import Loader, Notation
from fstlang.language.syntax import Module
from fstlang.notations.lexd.lexer import LexdLexer


class Lexd(Notation):
    name = "lexd"
    endings = (".lexd",)
    stage = "lexicon"
    starters = (("untitled.lexd", "New lexd file"),)
    lexer = LexdLexer()

    def read(self, paths: Sequence[Path], loader: Loader) -> Module:
        from fstlang.notations.lexd.reader import read_lexd

        return read_lexd(paths, loader)
