"""A seeded split of data into parts for training and testing."""

import random
import re
from collections.abc import Iterable, Sequence
from typing import TypeVar

from fstlang.base.arguments import check_type, several
from fstlang.base.diagnostics import FstlangError, Source
from fstlang.models.ngram.corpus import is_treebank
from fstlang.models.ngram.count_table import COUNTS
from fstlang.models.speller.mistake_table import MISTAKES
from fstlang.models.tagger import columns

Item = TypeVar("Item")

_SCHEMAS = (columns.SCHEMA, COUNTS, MISTAKES)


def parts_of(
    items: Sequence[Item], shares: Sequence[float], seed: int, hint: str = "give more data"
) -> list[list[Item]]:
    """What is left, and then a part for each share, cut from the front of a shuffle. Each keeps the items' order."""
    places, parts = list(range(len(items))), []
    random.Random(seed).shuffle(places)
    for size in (max(round(share * len(items)), 1) for share in shares):
        parts.append(places[:size])
        places = places[size:]
    if not places:
        count = f"{len(items):,} item{'s' * (len(items) != 1)}"
        raise FstlangError(f"of {count}, none would be left for training", hint=hint)
    return [[items[at] for at in sorted(part)] for part in (places, *parts)]


def split(items: Iterable[Item], test: float = 0.1, seed: int = 0) -> tuple[list[Item], list[Item]]:
    """The training part and the test part, which has that share of the items. One seed always gives one split."""
    check_type("seed", seed, int, "a whole number")
    if not 0 < test < 1:
        raise ValueError("test must be a share between 0 and 1")
    train, held_out = parts_of(list(several(items)), [test], seed)
    return train, held_out


def units_of(source: Source, unit: str | None, has_header: bool) -> tuple[str, list[str]]:
    """The header, which every part needs, and the text of each line, paragraph or tree."""
    first, _, rest = (text := source.text.lstrip("\n")).partition("\n")
    cells = set(re.split("[\t;,]", first))
    has_header |= len(cells) > 1 and any(all(map(schema.role_of, cells)) for schema in _SCHEMAS)
    header, text = (first + "\n", rest) if has_header else ("", text)
    paragraphs = [found[0].rstrip("\n") + "\n\n" for found in re.finditer(r"(?:^.*\S.*\n?)+", text, re.MULTILINE)]
    if unit == "trees" or (not unit and re.match(r"\s*\(\s*[^\s()]*\s*\(", text)):
        return header, _trees(source, len(source.text) - len(text))
    if unit == "paragraphs" or (not unit and (len(paragraphs) > 1 or is_treebank(source))):
        return header, paragraphs
    return header, [line + "\n" for line in text.split("\n") if line.strip()]


def hint_for_too_few(units: Sequence[str]) -> str:
    """Running text has many sentences in a line, and a paragraph many lines."""
    if any(unit.endswith("\n\n") and "\n" in unit.strip() for unit in units):
        return "each paragraph is one item; give more data, or split by --unit lines"
    if any(re.search(r"[.!?…。]\W*\s\w|[。！？]\w", unit) for unit in units):
        return (
            "each line is one item, however many sentences it has; put one on each line first, with `fstlang tokenize`"
        )
    return "give more data"


def _trees(source: Source, start: int) -> list[str]:
    """As they are written, with whatever stands before each."""
    trees, depth, text = [], 0, source.text
    for bracket in re.compile(r"[()]").finditer(text, start):
        if (depth := depth + (1 if bracket[0] == "(" else -1)) < 0:
            raise FstlangError("this bracket closes nothing", source.span(*bracket.span()), "remove it")
        if not depth:
            trees.append(text[start : bracket.end()].strip() + "\n")
            start = bracket.end()
    if rest := text[start:].lstrip():
        place = source.span(len(text) - len(rest), len(text) - len(rest) + 1)
        raise FstlangError("this is no whole tree", place, "close its brackets, or split by --unit lines")
    return trees
