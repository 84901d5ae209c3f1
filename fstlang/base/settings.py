"""What a user may choose about how sources are compiled."""

from typing import NamedTuple


class CompileSettings(NamedTuple):
    encoding: str = "utf-8"
    resolve_conflicts: bool = False  # of two <= rules in conflict, the more specific wins
    strict: bool = False  # any warning is an error


DEFAULT_SETTINGS = CompileSettings()
