"""How Apertium's stream spells text, tags and blanks."""

import re
from collections.abc import Sequence
from functools import cache

from fstlang.text.analysis import tag_name

RESERVED = "[]{}^$/\\@<>"
WORDBOUND_BLANK = r"\[\[(?:\\.|[^\\\]]|\](?!\]))*+\]\]"
BLANK = rf"{WORDBOUND_BLANK}|\[(?!\[)(?:\\.|[^\\\]])*+\]"
_ESCAPES = str.maketrans({special: "\\" + special for special in RESERVED})
_TAG_ESCAPES = str.maketrans({special: "\\" + special for special in "\\^$/<>"})
_ESCAPED = re.compile(r"\\(.)", re.DOTALL)
_TAG = re.compile(r"\\.|(<(?:\\.|[^\\>])*+>)", re.DOTALL)


def escaped(text: str) -> str:
    return text.translate(_ESCAPES)


def unescaped(text: str) -> str:
    return _ESCAPED.sub(r"\1", text) if "\\" in text else text


@cache
def stream_tag(tag: str) -> str:
    """`<N>` for `+N`."""
    return f"<{tag_name(tag).translate(_TAG_ESCAPES)}>"


def stream_reading(runs: Sequence[str]) -> str:
    """Of text and tags in turn, as `TagSet.runs` gives them."""
    return "".join([stream_tag(run) if at % 2 else escaped(run) for at, run in enumerate(runs)])


def runs_in(reading: str) -> list[str]:
    """Text and tags in turn, with their escapes."""
    runs, end = [], 0
    for found in _TAG.finditer(reading):
        if found[1]:
            runs += [reading[end : found.start()], found[1]]
            end = found.end()
    return [*runs, reading[end:]]
