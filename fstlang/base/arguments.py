"""Checks of the arguments that the methods of all models share."""

import sys
from collections.abc import Iterable
from operator import index
from types import UnionType
from typing import TypeVar

Input = TypeVar("Input")


def check_type(name: str, value: object, expected: type | UnionType, described: str) -> None:
    if not isinstance(value, expected):
        raise TypeError(f"{name} must be {described}, not {type(value).__name__}")


def check_text(name: str, value: object) -> None:
    check_type(name, value, str, "a string")


def several(inputs: Iterable[Input]) -> Iterable[Input]:
    """A string would be taken letter by letter."""
    if isinstance(inputs, str):
        raise TypeError("expected several inputs, not one string")
    return inputs


def check_best(best: int | None) -> None:
    if best is not None and best < 1:
        raise ValueError("best must be 1 or more")


def kernel_best(best: int | None) -> int | None:
    """Checked, and no larger than a kernel can take."""
    if best is None:
        return None
    check_best(index(best))
    return min(best, sys.maxsize)
