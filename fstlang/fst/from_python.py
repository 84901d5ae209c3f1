"""Machines from Python's texts, pairs and dictionaries."""

from collections.abc import Iterable, Iterator, Mapping
from numbers import Real

from fstlang.base import limits
from fstlang.base.symbols import Inventory, nfc
from fstlang.fst import atoms
from fstlang.fst.table import ArcTable

Item = str | tuple[str, str] | tuple[str, float] | tuple[str, str, float]
Listed = str | Mapping[str, str | Iterable[str]] | Iterable[Item]

_LETTERS = Inventory()


def table_of_text(text: str, inventory: Inventory = _LETTERS) -> ArcTable:
    if not text.isprintable():
        _check(text)
    return atoms.string(text if text.isascii() and inventory is _LETTERS else inventory.split(nfc(text)))


def table_of_listed(listed: Listed) -> ArcTable:
    if isinstance(listed, str):
        return table_of_text(listed)
    if isinstance(listed, bytes) or not isinstance(listed, Iterable):
        raise TypeError(f"expected a text, a dict, or several texts or pairs, not {type(listed).__name__}")
    rows = list(map(_row, _pairs_of(listed) if isinstance(listed, Mapping) else listed))
    uppers, lowers, weights = ([row[0] for row in rows], [row[1] for row in rows], [row[2] for row in rows])
    texts = uppers if lowers == uppers else uppers + lowers
    _check(joined := "".join(texts))
    texts = texts if joined.isascii() else list(map(nfc, texts))
    split = atoms.symbol_strings(list(map(_LETTERS.split, texts))) if "\n" in joined else _LETTERS.split_all(texts)
    return atoms.split_word_list(split, len(rows), weights) if rows else atoms.NOTHING


def checked_weight(weight: object) -> float:
    if isinstance(weight, bool) or not isinstance(weight, float | Real):
        raise TypeError(f"a weight must be a number, not {type(weight).__name__}")
    if not abs(number := float(weight)) <= limits.MAX_WEIGHT:
        raise ValueError(f"a weight must lie within the limit of ±{limits.MAX_WEIGHT:g}")
    return number


def _pairs_of(mapping: Mapping[str, str | Iterable[str]]) -> Iterator[object]:
    for upper, lowers in mapping.items():
        is_one = isinstance(lowers, str) or not isinstance(lowers, Iterable)
        yield from [(upper, lowers)] if is_one else ((upper, lower) for lower in lowers)


def _row(item: object) -> tuple[str, str, float]:
    match item:
        case str():
            return item, item, 0.0
        case [str(upper), str(lower)]:
            return upper, lower, 0.0
        case [str(text), weight]:
            return text, text, checked_weight(weight)
        case [str(upper), str(lower), weight]:
            return upper, lower, checked_weight(weight)
    raise TypeError(f"expected a text or a pair of texts, perhaps with a weight, not {item!r:.60}")


def _check(text: str) -> None:
    if "\0" in text:
        raise ValueError("a text cannot hold the character NUL")
    text.encode()  # a lone surrogate is a ValueError too
