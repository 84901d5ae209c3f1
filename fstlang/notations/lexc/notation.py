"""lexc as a notation."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from fstlang.language.loader import Loader, Notation
from fstlang.language.syntax import Module, Node
from fstlang.notations.lexc.lexer import LexcLexer

if TYPE_CHECKING:
    from fstlang.base.diagnostics import Source
    from fstlang.notations.xerox.environment import Environment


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

    def read_for_script(self, source: Source, environment: Environment) -> Node:
        from fstlang.notations.lexc.reader import LexcReader

        return LexcReader(environment).read([source])
