"""Pairs among which lie all that one machine has and another lacks, or has at a lower weight.

A path that both machines have, flags and all, passes or fails in both. So flags are first taken for plain symbols,
which after an edit leaves few paths. Only if those prove mostly false are flags eliminated and alignments reconciled.

Each round is a difference of automata over label pairs (Hopcroft and Ullman 1979): a product of the two machines, and
exponential at worst where one must be determinised or have its flags eliminated.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, takewhile
from typing import NamedTuple

import numpy as np

from fstlang.base.diagnostics import FstlangError
from fstlang.base.symbols import EPSILON, FIRST_SYMBOL, MARKED_LETTER, Flag, is_reserved
from fstlang.fst.algebra.aligned import aligned_difference, aligned_intersection
from fstlang.fst.algebra.boolean import difference, intersect
from fstlang.fst.algebra.directions import as_read_from
from fstlang.fst.algebra.flag_search import is_flag_on, sides_to_read, trim_by_flags, unfolded
from fstlang.fst.algebra.flags import eliminate_flags, erase_flags, flags_of
from fstlang.fst.algebra.optimization import MILLIONTHS, distances_to_final, optimize, trim
from fstlang.fst.algebra.rational import union, unweighted, without_weights
from fstlang.fst.algebra.substitution import closed, letter_machine
from fstlang.fst.alphabet import extend_alphabet, harmonize, renamed, used_symbols
from fstlang.fst.atoms import NOTHING
from fstlang.fst.table import ARC, NOT_FINAL, ArcTable, Side, new_arcs, opposite
from fstlang.workbench.paths import SymbolPath, between, on_side, passing_paths, paths_of, side_of

TOLERANCE = 1e-5
UNKNOWN_STAND_INS = "\U0010fffc\U0010fffd"  # they stand for unknown symbols; two tell "the same" from "another"
A_MARKED_LETTER = "ʘ\u0301"
FEW_STATES, MANY_STATES = 20_000, 400_000
MOST_ROUNDS = 6
SAMPLES = 20


class CandidatePairs(NamedTuple):
    pairs: Iterator[tuple[str, str]]
    is_whole: bool
    is_last: bool = False


def missing_candidates(having: ArcTable, lacking: ArcTable, side: Side) -> Iterator[CandidatePairs]:
    having, lacking = map(unweighted, _views(having, lacking, side))
    rest = trim_by_flags(aligned_difference(having, lacking), side)
    yield _listed(rest, side, FEW_STATES)
    for half in ("lower", "upper"):
        with suppress(FstlangError):  # a pair is sure to be missing if one of its strings is
            strings = aligned_difference(side_of(rest, half), side_of(lacking, half))
            yield _listed(on_side(half, strings, rest), side, FEW_STATES)._replace(is_whole=False)
    with suppress(FstlangError):  # the delay between the machines is unbounded, or they grow past a limit
        rest, lacking = _comparable(rest, lacking, side)
        rest = trim_by_flags(aligned_difference(rest, lacking), side)
        rest = rest if rest.has_flags or lacking.has_flags else difference(rest, lacking)
    yield _listed(rest, side, MANY_STATES)._replace(is_last=True)


def lighter_candidates(lighter: ArcTable, heavier: ArcTable, side: Side) -> Iterator[CandidatePairs]:
    lighter, heavier = _views(lighter, heavier, side)
    rest = trim_by_flags(_with_other_weights(lighter, heavier), side)
    yield _listed(rest, side, FEW_STATES)
    last = None
    with suppress(FstlangError):  # as above; or a loop has become lighter, so that no path gains the most
        rest, heavier = _comparable(rest, heavier, side)
        negated = heavier.with_arcs(weight=-heavier.weights)
        negated = negated.with_finals(np.where(heavier.finals == NOT_FINAL, NOT_FINAL, -heavier.finals))
        realigned = trim_by_flags(aligned_difference(rest, unweighted(heavier)), side)
        if realigned.is_empty or not (rest.has_flags or heavier.has_flags):
            gaps = union(
                aligned_intersection(rest, negated), NOTHING if realigned.is_empty else intersect(realigned, negated)
            )
            least = distances_to_final(gaps := trim_by_flags(gaps, side))[0][0] / MILLIONTHS
            passing, is_whole = unfolded(_closed(gaps), side, MANY_STATES)
            gains = takewhile(lambda path: path.weight < -TOLERANCE, paths_of(erase_flags(passing)))
            last = CandidatePairs(map(_texts, gains), is_whole or bool(least >= -TOLERANCE))
    yield (last or _listed(rest, side, MANY_STATES))._replace(is_last=True)


def _views(first: ArcTable, second: ArcTable, side: Side) -> tuple[ArcTable, ArcTable]:
    """A feature that only one has may have been renamed. Its name makes no difference, so it takes the other's."""
    first, second = _view(first, side), _view(second, side)
    own, other = _features(first), _features(second)
    spare = {uses: feature for feature, uses in other.items() if feature not in own}
    names = {feature: spare.pop(uses) for feature, uses in own.items() if feature not in other and uses in spare}
    flags = flags_of(first).values()
    if any(flag.operator == "E" for flag in flags):  # its value is a feature too
        return first, second
    symbols = {
        flag.symbol: flag._replace(feature=names[flag.feature]).symbol for flag in flags if flag.feature in names
    }
    return renamed(first, symbols), second


def _features(table: ArcTable) -> dict[str, frozenset[Flag]]:
    """Each with its flags, which are left without its name."""
    uses: dict[str, set[Flag]] = {}
    for flag in flags_of(table).values():
        uses.setdefault(flag.feature, set()).add(flag._replace(feature=""))
    return {feature: frozenset(flags) for feature, flags in uses.items()}


def _view(table: ArcTable, side: Side) -> ArcTable:
    """With only the flags that lookup heeds from that side."""
    table = as_read_from(table, side)
    if len(sides_to_read(table)) == 1:
        return table
    other = opposite(side)
    labels = np.where(is_flag_on(table, other), EPSILON, table.side(other))
    labels = np.where(is_flag_on(table, side) & (labels == EPSILON), table.side(side), labels)
    return optimize(table.with_arcs(upper=labels) if other == "upper" else table.with_arcs(lower=labels))


def _texts(path: SymbolPath) -> tuple[str, str]:
    return "".join(path.upper), "".join(path.lower)


def _closed(table: ArcTable) -> ArcTable:
    """With symbols that can be looked up in place of the unknown ones."""
    if MARKED_LETTER in table.label_of:
        table = extend_alphabet(table, [A_MARKED_LETTER])
        label = table.label_of[MARKED_LETTER]
        table = trim(table.only_arcs((table.side("upper") != label) & (table.side("lower") != label)))
    return closed(extend_alphabet(table, UNKNOWN_STAND_INS)) if table.is_open else table


def _listed(table: ArcTable, side: Side, most_states: int) -> CandidatePairs:
    passing, is_whole = unfolded(_closed(without_weights(table)), side, most_states)
    return CandidatePairs(map(_texts, paths_of(erase_flags(passing))), is_whole)


def _with_other_weights(kept: ArcTable, removed: ArcTable) -> ArcTable:
    """The paths of one that the other lacks with just the same labels and weights at each step."""
    kept, removed = (_with_final_arcs(table) for table in harmonize([kept, removed]))
    steps = np.concatenate([np.zeros(1, ARC), kept.arcs, removed.arcs])
    steps["target"] = 0
    distinct, numbers = np.unique(steps.view("V16"), return_inverse=True)  # epsilon, all zeros, comes first
    labels = np.where(numbers == 0, EPSILON, numbers + FIRST_SYMBOL)[1:]
    halves = np.split(labels, [len(kept.arcs)])
    rest = aligned_difference(
        *(t.with_arcs(upper=h, lower=h, weight=0) for t, h in zip((kept, removed), halves, strict=True))
    )
    decoded = distinct.view(ARC)[np.maximum(rest.side("upper") - FIRST_SYMBOL, 0)]
    return rest.with_arcs(upper=decoded["upper"], lower=decoded["lower"], weight=decoded["weight"])


def _with_final_arcs(table: ArcTable) -> ArcTable:
    """Each final weight on an empty arc, to a new state that is the only final one."""
    ends = np.flatnonzero(table.finals != NOT_FINAL)
    exits = new_arcs(np.full(len(ends), table.states), weights=table.finals[ends])
    return table.with_more_arcs(ends, exits, np.concatenate([np.full(table.states, NOT_FINAL), [0]]))


def _comparable(rest: ArcTable, other: ArcTable, side: Side) -> tuple[ArcTable, ArcTable]:
    """With the same long symbols; without the flags if that can be afforded, or else those in which they differ.

    Of the other machine only that part is kept which shares strings with the rest.
    """
    if not (rest.is_open or other.is_open) and _may_split_otherwise(rest, other):
        rest, other = letter_machine(rest), letter_machine(other)
    plain = without_weights(rest)
    other = trim_by_flags(between(side_of(plain, "upper"), other, side_of(plain, "lower")), side)
    for most_states in (FEW_STATES, MANY_STATES):
        first, second = (unfolded(table, side, most_states + 2 * table.states) for table in (rest, other))
        if first.is_whole and second.is_whole:
            return optimize(erase_flags(first.table)), optimize(erase_flags(second.table))
        for _ in range(MOST_ROUNDS):
            unmatched = trim_by_flags(aligned_difference(without_weights(rest), without_weights(other)), side)
            if unmatched.is_empty:
                return rest, other
            features = _differing_features(unmatched, other, side)
            if not features or len(features) > MOST_ROUNDS or max(rest.states, other.states) > MANY_STATES:
                break
            rest, other = eliminate_flags(rest, features), eliminate_flags(other, features)
    return rest, other


def _differing_features(paths: ArcTable, other: ArcTable, side: Side) -> set[str]:
    """Those in whose flags some of the paths differ from the other machine's for the same pairs."""
    features: set[str] = set()
    for path in islice(passing_paths(_closed(paths), side), SAMPLES):
        if twin := next(passing_paths(between(path.upper, other, path.lower), side), None):
            features.update(flag.feature for _, flag in _placed_flags(path, side) ^ _placed_flags(twin, side))
    return features


def _placed_flags(path: SymbolPath, side: Side) -> set[tuple[int, Flag]]:
    symbols = path.symbols(side)
    flags = ((at, Flag.parse(symbol)) for at, symbol in enumerate(symbols) if is_reserved(symbol))
    return {(at - earlier, flag) for earlier, (at, flag) in enumerate(flags) if flag}


def _may_split_otherwise(first: ArcTable, second: ArcTable) -> bool:
    """Whether one has a long symbol that the other lacks, but could spell in letters."""
    used = [{symbol for symbol in used_symbols(table) if not is_reserved(symbol)} for table in (first, second)]
    if MARKED_LETTER in used[0] | used[1]:
        return False
    return any(other.issuperset(symbol) for own, other in (used, used[::-1]) for symbol in own - other)
