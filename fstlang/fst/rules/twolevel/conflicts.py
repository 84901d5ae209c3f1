"""Conflicts between `<=` rules: two that demand different fates for one symbol in one place.

They are resolved as in twolc (Karttunen and Beesley 1992), by the Elsewhere Principle: the rule whose places include
all of the other's gives those places up.
"""

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fstlang.base import limits
from fstlang.base.symbols import EDGE, EPSILON, FIRST_SYMBOL, IDENTITY, UNKNOWN
from fstlang.fst.algebra._compose import compose
from fstlang.fst.algebra.aligned import aligned_difference, aligned_intersection
from fstlang.fst.algebra.optimization import trim
from fstlang.fst.algebra.paths import best_alignments
from fstlang.fst.algebra.rational import concat, optional, star
from fstlang.fst.atoms import ANY_SYMBOL, none_of
from fstlang.fst.rules.contexts import MARK, THE_EDGE, THE_MARK, WHATEVER
from fstlang.fst.rules.twolevel.constraints import Conflict, Pair, pair_symbol
from fstlang.fst.rules.twolevel.places import CoarseEnvironments, Occurrences, RuleEnvironment
from fstlang.fst.table import ArcTable


class Demand(NamedTuple):
    """What a `<=` rule requires: that a lexical symbol surface in one of some ways."""

    rule: int
    origin: Hashable  # the rule as written, which its variables may turn into many
    upper: str
    lowers: frozenset[str]

    @property
    def pair(self) -> Pair:
        return self.upper, min(self.lowers)


Located = tuple[Demand, Occurrences]  # with the occurrences of its rivals


class Subcase(NamedTuple):
    demand: Demand
    rivals: ArcTable
    place: RuleEnvironment


def rival_demands(demands: Iterable[Located]) -> Iterator[tuple[Located, Located]]:
    """Every two that would conflict in any place that they shared."""
    by_symbol: dict[str, list[Located]] = {}
    for located in demands:
        by_symbol.setdefault(located[0].upper, []).append(located)
    for group in by_symbol.values():
        yield from ((one, other) for one, other in combinations(group, 2) if one[0].lowers.isdisjoint(other[0].lowers))


def conflicts_among(demands: Iterable[Located], feasible: Sequence[Pair]) -> Iterator[Conflict]:
    """One for each two rules as written. Examples prefer the pairs that come first in `feasible`."""
    names = [pair_symbol(*pair) for pair in feasible]
    labels: dict[ArcTable, NDArray[np.int64]] = {}
    known: set[frozenset[Hashable]] = set()
    for (one, first), (other, second) in rival_demands(demands):
        origins, tables = frozenset([one.origin, other.origin]), (first.occurrences, second.occurrences)
        if origins in known or tables[0].states * tables[1].states > limits.MAX_STATES:
            continue
        for banned in (first, second):
            if banned.occurrences not in labels:
                labels[banned.occurrences] = np.array(_labels(banned, names), np.int64)
        keys, examples = np.unique(labels[tables[0]] << 32 | labels[tables[1]], return_index=True)
        example_of = {divmod(key, 1 << 32): at for key, at in zip(keys.tolist(), examples.tolist(), strict=True)}
        # What the one demands, the other bans.
        centre = _labels(first, [pair_symbol(*other.pair)])[0], _labels(second, [pair_symbol(*one.pair)])[0]
        if sides := _common_context(*tables, example_of, centre):
            known.add(origins)
            left, right = ([feasible[at] for at in side] for side in sides)
            yield Conflict((one.rule, other.rule), (one.pair, other.pair), left, right)


def _labels(banned: Occurrences, names: Iterable[str]) -> list[int]:
    label_of, stand_in = banned.occurrences.label_of, banned.stand_in
    return [label_of.get(stand_in.get(name, ""), IDENTITY) for name in names]


def _common_context(
    first: ArcTable, second: ArcTable, example_of: dict[tuple[int, int], int], centre: tuple[int, int]
) -> tuple[list[int], list[int]] | None:
    """The two tables have their own stand-ins, so a transducer between them spells each word for both."""
    edge, mark = ((first.label_of[symbol], second.label_of[symbol]) for symbol in (EDGE, MARK))
    rows = [[(*labels, at + 1, 0.0)] for at, labels in enumerate([edge, mark, centre, mark, edge])]
    for side in (1, 4):
        rows[side] += [(*labels, side, 1 + at / 10**4) for labels, at in example_of.items()]
    both = ArcTable((), compose(first, ArcTable.from_rows((), [*rows, []], {5: 0}), FIRST_SYMBOL))
    both = trim(ArcTable((), compose(both, second, FIRST_SYMBOL)))
    if both.is_empty:
        return None
    path, _ = next(best_alignments(both))
    word = [(IDENTITY if a == UNKNOWN else a, IDENTITY if b == UNKNOWN else b) for a, b in path if a != EPSILON]
    at = word.index(mark)
    return [example_of[labels] for labels in word[1:at]], [example_of[labels] for labels in word[at + 3 : -1]]


def resolved(subcases: Sequence[Subcase], absent: Collection[str]) -> Iterator[Occurrences]:
    """The occurrences of each subcase's rivals, for the subcases of one symbol. No word holds a pair in `absent`.

    As in hfst-twolc, each is compared with those before it as they then stand, and of two equals the earlier yields.
    """
    present = none_of(absent)
    shared = CoarseEnvironments([case.place for case in subcases], [present, *(case.rivals for case in subcases)])
    hole, side = optional(ANY_SYMBOL), star(shared.coarse[present])
    words = concat(THE_EDGE, side, THE_MARK, hole, THE_MARK, side, THE_EDGE)
    places = [aligned_intersection(words, shared.occurrences(hole, case.place)) for case in subcases]
    for later in range(len(places)):
        for earlier in range(later):
            one, other = subcases[earlier].demand.lowers, subcases[later].demand.lowers
            if one != other and not one.isdisjoint(other):
                continue
            for general, specific in ((earlier, later), (later, earlier)):
                if aligned_difference(places[specific], places[general]).is_empty:
                    places[general] = aligned_difference(places[general], places[specific])
                    break
    for case, place in zip(subcases, places, strict=True):
        rivals = shared.coarse[case.rivals]
        yield Occurrences(
            rivals, aligned_intersection(place, concat(WHATEVER, THE_MARK, rivals, THE_MARK, WHATEVER)), shared.stand_in
        )
