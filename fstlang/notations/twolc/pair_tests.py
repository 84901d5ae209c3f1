"""Pair tests, as hfst-pair-test reads them: from a file of their own, or from GiellaLT's comments among the rules."""

import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import NamedTuple

from fstlang.base.diagnostics import FstlangError, Source, Span
from fstlang.base.symbols import Inventory, nfc
from fstlang.notations.foreign import unescaped

_COMMENT = re.compile(r"(?m)^[ \t]*!!([€$])[ \t]*(.*?)[ \t]*$")
_LINE = re.compile(r"(?m)^[ \t]*([^!\s].*?)(?<!\\)[ \t]*$")
_SIDE = r"((?:\\.|\\$|[^\\: \t])*+)"
_PAIR = re.compile(rf"(?=[^ \t]){_SIDE}(?::{_SIDE})?(:?)")
_ZERO = "\ud800"  # stands for %0 while a form is split; no text holds it


class PairTest(NamedTuple):
    span: Span
    pairs: list[tuple[str, str]]  # an empty side is nothing
    is_positive: bool
    lengths: tuple[int, int] = (0, 0)  # of its two lines, in symbols, if it has two


def tests_in_comments(source: Source, symbols: Iterable[str]) -> Iterator[PairTest]:
    """A lexical form, and under it the surface form with a 0 in each gap. `!!€` must hold, and `!!$` must not."""
    inventory = Inventory(symbols, attach_marks=False)

    def split(form: str) -> list[str]:
        text = unescaped(re.sub("%.", lambda escape: _ZERO if escape[0] == "%0" else escape[0], form))
        return ["" if symbol == "0" else symbol.replace(_ZERO, "0") for symbol in inventory.split(text)]

    waiting: dict[str, re.Match[str]] = {}
    for line in _COMMENT.finditer(source.text):
        if first := waiting.pop(line[1], None):
            upper, lower = split(first[2]), split(line[2])
            pairs = list(filter(any, zip_longest(upper, lower, fillvalue="")))
            yield PairTest(source.span(*first.span(2)), pairs, line[1] == "€", (len(upper), len(lower)))
        else:
            waiting[line[1]] = line
    for sign, line in waiting.items():
        hint = f"each test is two lines that begin with !!{sign}; one is missing here, or further up"
        raise FstlangError("this lexical form has no surface form under it", source.span(*line.span(2)), hint)


def tests_in_file(source: Source, symbols: Iterable[str], *, is_positive: bool) -> Iterator[PairTest]:
    """One on each line, such as `s p y:i 0:e s`."""
    known = set(symbols)
    spelling = {nfc(symbol): symbol for symbol in known}

    def symbol(written: str) -> str:
        text = "" if written == "0" else re.sub(r"\\(.)", r"\1", written)
        return text if text in known else spelling.get(nfc(text), text)

    for line in _LINE.finditer(source.text):
        pairs = []
        for pair in _PAIR.finditer(source.text, *line.span(1)):
            if pair[3] or "" in (pair[1], pair[2]):
                hint = "write 0 for nothing, as in 0:e, and \\: for a colon"
                raise FstlangError("this is not a pair of symbols", source.span(*pair.span()), hint)
            pairs.append((symbol(pair[1]), symbol(pair[2] or pair[1])))
        yield PairTest(source.span(*line.span(1)), list(filter(any, pairs)), is_positive)
