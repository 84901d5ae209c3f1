"""lexc as a notation."""

from collections.abc import Sequence
from pathlib import Path

from fstlang.language.loader import Loader, Notation
from fstlang.language.syntax import Module
from fstlang.notations.lexc.lexer import LexcLexer


class Lexc(Notation):
    name = "lexc"
    endings = (".lexc",)
    joins_files = True
    stage = "lexicon"
    starters = (("untitled.lexc", "New lexc file"),)
    lexer = LexcLexer()

    def read(self, paths: Sequence[Path], loader: Loader) -> Module:
        from fstlang.notations.lexc.reader import read_lexc_files

        return read_lexc_files(paths, loader)
