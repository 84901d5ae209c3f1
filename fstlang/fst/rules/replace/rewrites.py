"""What a replace rule says."""

from dataclasses import dataclass
from typing import Literal

from fstlang.fst.atoms import EMPTY_STRING
from fstlang.fst.table import ArcTable, Side

Match = Literal["any", "longest", "shortest"]
# How often the empty string matches at one place: once; once, unless a longer match begins there; any number of times.
EmptyMatch = Literal["once", "unless_longer", "freely"]


@dataclass(frozen=True)
class RewriteContext:
    left: ArcTable = EMPTY_STRING
    right: ArcTable = EMPTY_STRING
    left_side: Side = "upper"
    right_side: Side = "upper"


@dataclass(frozen=True)
class Replacement:
    change: ArcTable
    contexts: tuple[RewriteContext, ...] = ()
    obligatory: tuple[Side, ...] = ("upper",)  # the sides on which a match in context may not stay unchanged
    match: Match = "any"
    empty_match: EmptyMatch = "once"

    @property
    def sides_on_output(self) -> tuple[bool, bool]:
        """Whether any left context is read on the output, and whether any right one is."""
        return any(c.left_side == "lower" for c in self.contexts), any(c.right_side == "lower" for c in self.contexts)
