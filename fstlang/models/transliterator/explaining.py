"""The alignment behind a result: the units of its lightest path."""

from collections.abc import Iterator
from functools import cache
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

import numpy as np

from fstlang.base.diagnostics import shortened
from fstlang.base.symbols import EPSILON, nfc
from fstlang.fst.lookup.folding import folds_capitals
from fstlang.fst.lookup.lookup import Lookup
from fstlang.fst.table import NOT_FINAL, ArcTable
from fstlang.models.transliterator.model import Transliterator
from fstlang.models.transliterator.pairs import symbols_of
from fstlang.workbench.explain.explanation import Derivation, DerivationStep, Explanation

SHOWN_RESULTS = 3


class WeightedUnit(NamedTuple):
    upper: str
    lower: str
    weight: float  # with that of backing off before it


def units_of(table: ArcTable, upper: str, lower: str) -> list[WeightedUnit]:
    """By Dijkstra's search. The last has no symbols, and the weight of ending. None if there is no path."""
    ups, downs = ([*(table.label_of.get(s, -1) for s in symbols_of(text)), -1] for text in (upper, lower))
    leaving, numbers, done = cache(table.leaving), count(1), set()
    queue: list[tuple[float, int, tuple[int, int, int], tuple[WeightedUnit, ...]]]
    queue = [(0, 0, (0, 0, 0), (WeightedUnit("", "", 0),))]
    while queue:
        total, _, (state, up, down), (*units, last) = heappop(queue)
        if state < 0:
            return [*units, last]
        if (state, up, down) in done:
            continue
        done.add((state, up, down))
        arcs, final = leaving(state), float(table.finals[state])
        # Inside a unit there is no choice, not even that of backing off.
        if (last.upper or last.lower) and (len(arcs) != 1 or final != NOT_FINAL or not any(arcs[0][:2])):
            units, last = [*units, last], WeightedUnit("", "", 0)
        is_end = (up, down) == (len(ups) - 1, len(downs) - 1) and final != NOT_FINAL
        for above, below, target, weight in arcs + [(EPSILON, EPSILON, -1, final)] * is_end:
            if above in (EPSILON, ups[up]) and below in (EPSILON, downs[down]):
                read, written = (table.symbol(label) if label else "" for label in (above, below))
                longer = WeightedUnit(last.upper + read, last.lower + written, last.weight + weight)
                reached = target, up + bool(above), down + bool(below)
                heappush(queue, (total + weight, next(numbers), reached, (*units, longer)))
    return []


def _as_read(lookup: Lookup, text: str) -> str:
    return nfc("".join(letter.lower() for letter in text.replace("İ", "i")) if folds_capitals(lookup) else text)


def best_pairs(model: Transliterator, text: str, most: int) -> Iterator[tuple[str, str, float]]:
    """With the text on either side."""
    for lookup in (model.generator, model.parser):
        given = _as_read(lookup, lookup.form_found(text))
        for result, weight in lookup.weighted(text, most):
            yield (given, result, weight) if lookup.reads == "upper" else (result, given, weight)


def _has_spaced_symbol(table: ArcTable, symbol: str) -> bool:
    """Whether some path writes its letters between two spaces. Any unit may follow any, so every known symbol is."""
    written, sources, reached = table.side("lower"), table.sources, np.ones(table.states, np.bool_)
    for letter in symbols_of(f" {symbol} "):
        while (silent := reached[sources] & (written == EPSILON) & ~reached[table.targets]).any():
            reached[table.targets[silent]] = True
        targets = table.targets[reached[sources] & (written == table.label_of.get(letter, -1))]
        reached = np.bincount(targets, minlength=table.states) > 0
    return bool(reached.any())


def why_none(model: Transliterator, text: str) -> str:
    lookup = max((model.generator, model.parser), key=lambda side: len(side.symbols_read().keys() & set(text)))
    if model.spaced and lookup.reads == "lower":
        lacking = (s for s in dict.fromkeys(nfc(text).split()) if not _has_spaced_symbol(model.table, s))
    else:
        known = lookup.symbols_read()
        lacking = (symbol for symbol in symbols_of(_as_read(lookup, text)) if symbol not in known)
    unknown = next(lacking, None)
    return f"no pair has `{unknown}` on that side" if unknown else "no units spell it"


def explain(model: Transliterator, text: str) -> Explanation:
    derivations = []
    for upper, lower, weight in best_pairs(model, text, SHOWN_RESULTS):
        steps = [
            DerivationStep(
                "entry", f"{cost:.2f}", "", *((side.strip() or side if up or down else "#",) for side in (up, down))
            )
            for up, down, cost in units_of(model.table, upper, lower)
        ]
        derivations.append(Derivation(f"{upper} : {lower}, weight {weight:.2f}", steps))
    if not derivations:
        return Explanation(text, False, f"{shortened(text)} has no result", why_none(model, text))
    return Explanation(text, True, f"the best alignments of {text}, with the weight of each unit", "", derivations)
