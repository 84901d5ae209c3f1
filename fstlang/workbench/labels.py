"""How arcs are written for people, in pictures and in tables."""

from collections.abc import Iterable
from math import exp

from fstlang.base.symbols import EDGE, EPSILON, FIRST_SYMBOL, RESERVED, UNKNOWN, is_mark
from fstlang.fst.table import ArcTable, format_weight

OTHER = "other"

_SHOWN_AS = {" ": "␣", "\t": "\\t", "\n": "\\n", EDGE: "#", "ε": '"ε"', OTHER: f'"{OTHER}"'}


def symbol_text(table: ArcTable, label: int) -> str:
    if label < FIRST_SYMBOL:
        return "ε" if label == EPSILON else OTHER
    symbol = table.symbol(label)
    return _SHOWN_AS.get(symbol) or ("◌" + symbol if is_mark(symbol[0]) else symbol.removeprefix(RESERVED))


def arc_text(table: ArcTable, upper: int, lower: int, weight: float = 0) -> str:
    text = symbol_text(table, upper)
    if upper != lower or upper == UNKNOWN:
        text += ":" + symbol_text(table, lower)
    return with_weight(text, weight)


def with_weight(text: str, weight: float) -> str:
    return f"{text}/{format_weight(weight)}" if weight else text


def with_probability(text: str, cost: float, *, even_one: bool = False) -> str:
    """A cost is a negative natural logarithm."""
    return f"{text} {exp(min(-cost, 700)):.3g}" if even_one or abs(cost) > 1e-6 else text


def with_ranges(texts: Iterable[str]) -> list[str]:
    """Runs of four or more neighbouring letters written as `a–e`."""
    runs: list[list[str]] = []
    for text in texts:
        last = runs[-1][-1] if runs else ""
        if len(text) == len(last) == 1 and ord(text) == ord(last) + 1:
            runs[-1].append(text)
        else:
            runs.append([text])
    return [text for run in runs for text in ([f"{run[0]}–{run[-1]}"] if len(run) > 3 else run)]
