"""Machines as the Prolog facts that foma, HFST and xfst write."""

import re

from fstlang.base.diagnostics import FstlangError, Source
from fstlang.base.symbols import ANY_UNKNOWN, SAME_UNKNOWN
from fstlang.fst.table import ArcTable
from fstlang.language.literals import weight_of
from fstlang.language.tokens import NUMBER
from fstlang.notations.machines.foreign_arcs import TextArc, table_of_arcs

_SYMBOL = r'"((?:\\.|[^"\\])*)"'
_FACT = re.compile(
    rf"arc\([^,]*,\s*(\d+),\s*(\d+),\s*{_SYMBOL}(?::{_SYMBOL})?(?:,\s*({NUMBER}))?\)\."
    rf"|final\([^,]*,\s*(\d+)(?:,\s*({NUMBER}))?\)\.|symbol\([^,]*,\s*{_SYMBOL}\)\.|network\(.*\)\.|[#%].*|"
)


def tables_in(source: Source) -> list[ArcTable]:
    lines = source.text.split("\n")
    starts = [index for index, line in enumerate(lines) if line.lstrip().startswith("network(")][1:]
    return [_table(source, range(start, end)) for start, end in zip([0, *starts], [*starts, len(lines)], strict=True)]


def _symbol(text: str, unknown: str) -> str:
    return {"0": "", "?": unknown, "%0": "0", "%?": "?"}.get(text, re.sub(r"\\(.)", r"\1", text))


def _table(source: Source, lines: range) -> ArcTable:
    arcs: list[TextArc] = []
    finals, known = {}, []
    for place in map(source.line_span, lines):
        if not (fact := _FACT.fullmatch(place.text.strip())):
            raise FstlangError("this is not a fact about a network", place, "expected network, symbol, arc or final")
        if fact[1]:
            upper = _symbol(fact[3], SAME_UNKNOWN if fact[4] is None else ANY_UNKNOWN)
            lower = upper if fact[4] is None else _symbol(fact[4], ANY_UNKNOWN)
            arcs.append((int(fact[1][:18]), int(fact[2][:18]), upper, lower, weight_of(fact[5] or "0", place)))
        elif fact[6]:
            finals[int(fact[6][:18])] = weight_of(fact[7] or "0", place)
        elif fact[8]:
            known.append(_symbol(fact[8], ""))
    return table_of_arcs(0, arcs, finals, known)
