"""What a user may choose about how sources are compiled."""

from typing import NamedTuple


class CompileSettings(NamedTuple):
    encoding: str = "utf-8"
    resolve_conflicts: bool = False  # of two <= rules in conflict, the more specific wins
    strict: bool = False  # any warning is an error
    omit: tuple[str, ...] = ()  # a line whose comment holds one of these marks is left out
    variant: tuple[str, ...] = ()  # the chosen values of v, vl, vr and alt in a .dix


DEFAULT_SETTINGS = CompileSettings()
