""".fstl as a notation."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from fstlang.language.loader import NATIVE_SUFFIX, Loader, Notation
from fstlang.language.syntax import Module
from fstlang.language.tokens import Declaration

if TYPE_CHECKING:
    from fstlang.language.fstl_lexer import FstlLexer


class Fstl(Notation):
    name = "fstl"
    endings = (NATIVE_SUFFIX,)
    starters = (
        ("untitled.fstl", "New morphology"),
        ("paradigms.fstl", "New paradigms"),
        ("automaton.fstl", "New automaton"),
        ("syntax.fstl", "New sentence grammar"),
    )

    def __init__(self, models: Sequence[Declaration]) -> None:
        self._models = models

    def read(self, paths: Sequence[Path], loader: Loader) -> Module:
        return loader.native(loader.text_of(paths[0]))

    @cached_property
    def lexer(self) -> FstlLexer:
        from fstlang.language.fstl_lexer import FstlLexer

        return FstlLexer(self._models)
