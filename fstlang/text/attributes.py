"""Attributes of a word's spelling. Feature templates, rules and Brill's templates all use these."""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial
from itertools import groupby

from fstlang.base.symbols import is_mark
from fstlang.text import limits

# Attributes work on many words at once, which is several times quicker than a call for each.
Attribute = Callable[[Iterable[str]], Iterable[str | None]]

_AFFIX = re.compile(r"(prefix|suffix)\(([1-9][0-9]?)\)")


class _Shapes(dict[int, str]):
    def __missing__(self, code: int) -> str:
        letter = chr(code)
        shown = "X" if letter.isupper() else "x" if letter.isalpha() else "d" if letter.isdigit() else letter
        self[code] = "" if is_mark(letter) else shown
        return self[code]


_SHAPES = _Shapes()
_ASCII_SHAPES = "".join(_SHAPES[code] for code in range(128)).encode().ljust(256)


def shape(word: str) -> str:
    """`DC10-30` is `XXdd-dd`."""
    if word.isascii():  # bytes translate several times faster
        return word.encode().translate(_ASCII_SHAPES).decode()
    return word.translate(_SHAPES)


def short_shape(word: str) -> str:
    """`DC10-30` is `Xd-d`."""
    return _without_runs(shape(word))


@lru_cache(4096)
def _without_runs(long_shape: str) -> str:
    return "".join(letter for letter, _ in groupby(long_shape))


@lru_cache(1 << 16)
def spelling(word: str) -> str:
    """A coarse class, for when the shape is too rare to tell anything."""
    if word.isalpha() and word.islower():
        return "lower"
    letters = shape(word)
    if "d" in letters:
        return "mixed" if "x" in letters or "X" in letters else "number"
    if "X" in letters:
        return "capital" if "x" in letters or len(letters) == 1 else "upper"
    if "x" in letters:
        return "hyphenated" if "-" in letters else "lower" if letters.isalpha() else "dotted"
    return "punctuation"


def trigrams(word: str) -> list[str]:
    """Every run of three letters, in lower case."""
    lowered = word.lower()
    return list(dict.fromkeys(lowered[at : at + 3] for at in range(len(lowered) - 2)))


ATTRIBUTES: dict[str, Attribute] = {
    "word": list,
    "lower": partial(map, str.lower),
    "shape": partial(map, shape),
    "short_shape": partial(map, short_shape),
    "spelling": partial(map, spelling),
    "length": lambda words: map(str, map(len, words)),
    "bias": lambda words: ["" for _ in words],
}


@cache
def attribute_named(name: str) -> Attribute | None:
    """One of ATTRIBUTES, or an affix of the word in lower case, such as `suffix(3)`."""
    if not (affix := _AFFIX.fullmatch(name)) or (size := int(affix[2])) > limits.MAX_AFFIX:
        return ATTRIBUTES.get(name)
    part = slice(size) if affix[1] == "prefix" else slice(-size, None)
    return lambda words: [word[part] if len(word) >= size else None for word in map(str.lower, words)]
