"""Generalized restriction: saying where something may occur, by marking one occurrence at a time.

The method is Yli-Jyrä and Koskenniemi's (2004), and exponential in the contexts at worst. Everything here is an
unweighted acceptor of whole words, with an edge symbol at each end.
"""

from collections.abc import Sequence

from fstlang.base.symbols import EDGE, RESERVED
from fstlang.fst.algebra.aligned import aligned_difference, aligned_intersection
from fstlang.fst.algebra.boolean import strings_of
from fstlang.fst.algebra.optimization import optimize
from fstlang.fst.algebra.rational import concat, concat_unoptimized, star, union, union_unoptimized
from fstlang.fst.algebra.relations import require_acceptor
from fstlang.fst.alphabet import renamed
from fstlang.fst.atoms import ANY_SYMBOL, ANYTHING, string
from fstlang.fst.table import ArcTable

MARK = RESERVED + "mark"
MOST_UNOPTIMIZED = 3

THE_MARK = string([MARK])
THE_EDGE = string([EDGE])
SYMBOL_OR_EDGE = union(ANY_SYMBOL, THE_EDGE)
WHATEVER = star(SYMBOL_OR_EDGE)
WHOLE_WORD = concat(THE_EDGE, ANYTHING, THE_EDGE)

Surroundings = tuple[ArcTable, ArcTable]  # all that stands before an occurrence, and all that stands after it


def as_context(table: ArcTable) -> ArcTable:
    return strings_of(require_acceptor(table, "a context"), "upper")


def surroundings(left: ArcTable, right: ArcTable) -> Surroundings:
    return concat(WHATEVER, as_context(left)), concat(as_context(right), WHATEVER)


def any_of(tables: Sequence[ArcTable]) -> ArcTable:
    """An unoptimized union of a few. Many are optimized by halves, since all at once their states would multiply."""
    if len(tables) > MOST_UNOPTIMIZED:
        tables = [optimize(any_of(half)) for half in (tables[: len(tables) // 2], tables[len(tables) // 2 :])]
    return union_unoptimized(tables)


def occurrences(centre: ArcTable, places: Sequence[Surroundings], exceptions: Sequence[Surroundings] = ()) -> ArcTable:
    """The strings with one occurrence of the centre marked, in any of the places but none of the exceptions."""
    marked = any_of([concat_unoptimized(before, THE_MARK, centre, THE_MARK, after) for before, after in places])
    return aligned_difference(marked, occurrences(centre, exceptions)) if exceptions else marked


def unmarked(marked: ArcTable) -> ArcTable:
    return renamed(marked, {MARK: ""})


def unlicensed(centre: ArcTable, licensed: ArcTable, whatever: ArcTable = WHATEVER) -> ArcTable:
    """The strings with an occurrence of the centre that is not among the licensed occurrences."""
    return unmarked(aligned_difference(concat(whatever, THE_MARK, centre, THE_MARK, whatever), licensed))


def restriction(centre: ArcTable, contexts: Sequence[tuple[ArcTable, ArcTable]]) -> ArcTable:
    """The strings in which every occurrence of the centre stands in one of the contexts."""
    centre = strings_of(require_acceptor(centre, "what is restricted"), "upper")
    licensed = occurrences(centre, [surroundings(left, right) for left, right in contexts])
    within_a_word = aligned_intersection(
        concat(WHATEVER, THE_MARK, centre, THE_MARK, WHATEVER),
        concat(THE_EDGE, ANYTHING, THE_MARK, ANYTHING, THE_MARK, ANYTHING, THE_EDGE),
    )
    offending = unmarked(aligned_difference(within_a_word, licensed))
    return optimize(renamed(aligned_difference(WHOLE_WORD, offending), {EDGE: ""}))
