"""Regular expressions as they are printed: as a textbook writes them, and as .fstl reads them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fstlang.base.diagnostics import shortened
from fstlang.base.symbols import EPSILON, FIRST_SYMBOL, IDENTITY, UNKNOWN, is_reserved
from fstlang.fst.table import ArcTable, format_weight
from fstlang.language.literals import quote
from fstlang.workbench.labels import arc_text, with_ranges
from fstlang.workbench.steps.automaton import EMPTY, Label

CHOICE, SEQUENCE, REPEAT, ATOM = range(4)  # how tightly each binds
SIGNS = frozenset('|()*+?[]<>∅"')
LEAST_CLASS = 4


class Expression(NamedTuple):
    text: str
    source: str
    tightness: int = ATOM
    sign: str = ""  # of a repeat
    parts: tuple[Expression, ...] = ()  # of a choice or a repeat

    def within(self, tightness: int) -> Expression:
        return self if self.tightness >= tightness else Expression(f"({self.text})", f"({self.source})")


EMPTY_STRING = Expression("ε", '""')
NOTHING = Expression("∅", "~(.*)")


def _side_source(table: ArcTable, label: int) -> str:
    if label == EPSILON or label >= FIRST_SYMBOL:
        return quote(table.symbol(label) if label else "")
    known = [symbol for symbol in table.alphabet if not is_reserved(symbol)]
    letters = [symbol for symbol in known if len(symbol) == 1 and symbol.isalnum()]
    others = " | ".join(map(quote, sorted(set(known).difference(letters))))
    source = f"[^{''.join(with_ranges(letters)).replace('–', '-')}]" if letters else "."
    return f"({source} - ({others}))" if others else source


def symbol(table: ArcTable, label: Label) -> Expression:
    """Whatever is longer than a letter has spaces around it, so that `a:b` and `ch` are seen to be one."""
    if label == EMPTY:
        return EMPTY_STRING
    text, (upper, lower) = arc_text(table, *label), (_side_source(table, side) for side in label)
    if label == (UNKNOWN, UNKNOWN):
        source = f"({upper}:{lower} - {upper})"
    else:
        source = upper if label[0] == label[1] or IDENTITY in label else f"{upper}:{lower}"
    return Expression(quote(text) if text in SIGNS else text if len(text) == 1 else f" {text} ", source)


def one_of(table: ArcTable, labels: Sequence[Label]) -> Expression:
    """A class, if they are several letters."""
    members = [symbol(table, label) for label in labels]
    letters = [member.text for member in members if member.source == f'"{member.text}"' and member.text.isalnum()]
    if len(letters) < LEAST_CLASS:
        return choice(members)
    written = "".join(with_ranges(letters))
    others = [member for member in members if member.source != f'"{member.text}"' or not member.text.isalnum()]
    return choice([Expression(f"[{shortened(written)}]", f"[{written.replace('–', '-')}]"), *others])


def sequence(parts: Iterable[Expression]) -> Expression:
    kept = [part for part in parts if part != EMPTY_STRING]
    if len(kept) < 2:
        return kept[0] if kept else EMPTY_STRING
    kept = [part.within(SEQUENCE) for part in kept]
    return Expression("".join(part.text for part in kept), " ".join(part.source for part in kept), SEQUENCE)


def choice(parts: Iterable[Expression]) -> Expression:
    flat = (inner for part in parts for inner in (part.parts if part.tightness == CHOICE else [part]))
    kept = tuple(dict.fromkeys(part for part in flat if part != NOTHING))
    if len(kept) < 2:
        return kept[0] if kept else NOTHING
    return Expression("|".join(p.text for p in kept), " | ".join(p.source for p in kept), CHOICE, parts=kept)


def repeated(part: Expression, sign: str) -> Expression:
    inner = part.within(ATOM)
    if inner.text.startswith(" "):
        inner = Expression(f"({inner.text})", inner.source)
    return Expression(inner.text + sign, inner.source + sign, REPEAT, sign, (part,))


def star(part: Expression) -> Expression:
    """Simplified, by (ε|r)* = r*, r** = r* and ε* = ε."""
    if part.tightness == CHOICE:
        part = choice(inner for inner in part.parts if inner != EMPTY_STRING)
    if part in (EMPTY_STRING, NOTHING):
        return EMPTY_STRING
    return part if part.sign == "*" else repeated(part, "*")


def weighted(part: Expression, weight: float) -> Expression:
    return repeated(part, f"<{format_weight(weight)}>") if weight else part


def text_of(expression: Expression) -> str:
    text = " ".join(expression.text.split())
    return text.replace("( ", "(").replace(" )", ")").replace(" |", "|").replace("| ", "|")
