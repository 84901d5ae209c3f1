"""The pairs that a machine has gained, lost or reweighted.

Subtracting the machines gives candidates, and each is then confirmed by lookup in both.

Equivalence of transducers is undecidable (Griffiths 1968), so this is generate-and-test under a budget, with two
lookups for each candidate and direction. It answers "perhaps more" when the budget runs out.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from math import isclose
from typing import NamedTuple

from fstlang.base import limits
from fstlang.base.symbols import nfc
from fstlang.fst.algebra.capitals import reads_capitals
from fstlang.fst.algebra.flag_search import sides_to_read, unfolded
from fstlang.fst.algebra.flags import erase_flags
from fstlang.fst.algebra.paths import SOME_SYMBOL
from fstlang.fst.lookup.lookup import Lookup
from fstlang.fst.table import ArcTable, Side, opposite
from fstlang.fst.transducer import QUICK_RESULTS, Transducer
from fstlang.workbench.diff.candidates import (
    TOLERANCE,
    UNKNOWN_STAND_INS,
    CandidatePairs,
    lighter_candidates,
    missing_candidates,
)
from fstlang.workbench.paths import on_side

FALSE_BEFORE_REFINING = 300
MOST_UNFOLDED = 1_000_000

_AS_SHOWN = str.maketrans(dict.fromkeys(UNKNOWN_STAND_INS, SOME_SYMBOL))


class PairChange(NamedTuple):
    upper: str
    lower: str
    old_weight: float | None  # None where the machine lacks the pair
    new_weight: float | None
    only_from: Side | None = None  # the side that lookup reads, if the change shows in one direction alone


class PairChanges(NamedTuple):
    pairs: list[PairChange]  # shortest first
    more: str  # "", "more", or "perhaps more" where that cannot be decided


class Diff(NamedTuple):
    gained: PairChanges
    lost: PairChanges
    reweighted: PairChanges


class _Direction:
    """Exact lookup from one side, without any normalisation of the input."""

    def __init__(self, table: ArcTable, reads: Side) -> None:
        self.table, self.reads = table, reads
        self._results = cache(lambda text: self._lookup.weighted(text, QUICK_RESULTS))
        self._all_results = cache(self._all_results_anew)

    @cached_property
    def _lookup(self) -> Lookup:
        return Lookup(self.table, self.reads)

    def _all_results_anew(self, text: str) -> Lookup:
        held = unfolded(on_side(self.reads, self._lookup.acceptor(text), self.table), self.reads, MOST_UNFOLDED)
        return Lookup(erase_flags(held.table), opposite(self.reads))

    def weight(self, upper: str, lower: str) -> float | None:
        text, result = (upper, lower) if self.reads == "upper" else (lower, upper)
        some = self._results(text)
        if len(some) == QUICK_RESULTS or (self.table.is_open and any(SOME_SYMBOL in found for found, _ in some)):
            return next((weight for _, weight in self._all_results(text).weighted(result, 1)), None)
        return next((weight for found, weight in some if nfc(found) == nfc(result)), None)


def _is_missing(own: float | None, other: float | None) -> bool:
    return own is not None and other is None


def _is_lighter(own: float | None, other: float | None) -> bool:
    if own is None or other is None:
        return False
    return own < other and not isclose(own, other, rel_tol=1e-6, abs_tol=TOLERANCE)


class _Comparison:
    def __init__(self, old: ArcTable, new: ArcTable, most: int) -> None:
        self.most = most
        self.sides = max(sides_to_read(old), sides_to_read(new), key=len)
        self.directions = {side: (_Direction(old, side), _Direction(new, side)) for side in self.sides}
        self.both_read_capitals = reads_capitals(old) and reads_capitals(new)

    def changes(
        self,
        candidates: Callable[[ArcTable, ArcTable, Side], Iterator[CandidatePairs]],
        is_change: Callable[[float | None, float | None], bool],
        *,
        in_new: bool,
    ) -> PairChanges:
        """Both functions are given what belongs to the new machine first if `in_new`, and else the old one's."""
        found: dict[tuple[str, str], PairChange] = {}
        implied: set[tuple[str, str]] = set()  # a word that changes takes its capitalised spellings along

        def is_fresh(upper: str, lower: str) -> bool:
            shown = upper.translate(_AS_SHOWN), lower.translate(_AS_SHOWN)
            if shown in found:
                return False
            weights = {side: [d.weight(upper, lower) for d in both] for side, both in self.directions.items()}
            sides = [side for side, both in weights.items() if is_change(both[in_new], both[not in_new])]
            if not sides or (sides == ["lower"] and (upper, lower.casefold()) in implied):
                return False
            old, new = weights[sides[0]]
            found[shown] = PairChange(*shown, old, new, sides[0] if len(sides) < len(self.sides) else None)
            if self.both_read_capitals and "upper" in sides:
                implied.add((upper, lower.casefold()))
            return True

        def is_settled_by(pairs: CandidatePairs) -> bool:
            """Whether enough changes were found, or all. It gives up after too many false candidates."""
            patience = 5 * len(found) + (limits.MAX_FALSE_DIFFERENCES if pairs.is_last else FALSE_BEFORE_REFINING)
            for pair in pairs.pairs:
                patience += 5 if is_fresh(*pair) else -1
                if len(found) > self.most or patience < 0:
                    return len(found) > self.most
            return pairs.is_whole

        is_sure = True
        for side, both in self.directions.items():
            if len(found) <= self.most:
                # Each round of candidates costs more to make, and has fewer false ones.
                is_sure &= any(map(is_settled_by, candidates(both[in_new].table, both[not in_new].table, side)))
        return _first(found.values(), self.most, is_sure=is_sure)


def _first(changes: Iterable[PairChange], most: int, *, is_sure: bool) -> PairChanges:
    pairs = sorted(changes, key=lambda change: max(len(change.upper), len(change.lower)))
    return PairChanges(pairs[:most], "more" if len(pairs) > most else "" if is_sure else "perhaps more")


def diff(old: Transducer, new: Transducer, most: int) -> Diff:
    comparison = _Comparison(old.table, new.table, most)
    gained, lost = (comparison.changes(missing_candidates, _is_missing, in_new=in_new) for in_new in (True, False))
    if not (old.table.is_weighted or new.table.is_weighted):
        return Diff(gained, lost, PairChanges([], ""))
    lighter, heavier = (comparison.changes(lighter_candidates, _is_lighter, in_new=in_new) for in_new in (True, False))
    by_pair = {change[:2]: change for change in (*lighter.pairs, *heavier.pairs)}
    reweighted = _first(by_pair.values(), most, is_sure=not (lighter.more or heavier.more))
    return Diff(
        gained, lost, reweighted._replace(more="more") if "more" in (lighter.more, heavier.more) else reweighted
    )
