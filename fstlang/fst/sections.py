"""The sections of lttoolbox, which say how a match in running text ends. A path names its own with a flag."""

from typing import Literal

from fstlang.base.symbols import Flag

Section = Literal["standard", "inconditional", "postblank", "preblank"]
SECTION = "section"  # the feature


def section_flag(section: Section) -> str:
    """It stands on both sides of a path's first arc. A path without one is in the standard section."""
    return Flag("P", SECTION, section).symbol
