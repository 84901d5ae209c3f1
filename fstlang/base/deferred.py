"""numpy, imported when first used. Importing it takes longer than answering a word, and lookup does without it."""

from importlib import import_module
from typing import TYPE_CHECKING


class _Numpy:
    def __getattr__(self, name: str) -> object:
        value = vars(self)[name] = getattr(import_module("numpy"), name)
        return value


if TYPE_CHECKING:
    import numpy as np
else:
    np = _Numpy()

__all__ = ["np"]
