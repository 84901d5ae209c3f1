"""A few words that show what a model is good for. They are the same each time."""

from collections.abc import Iterable
from itertools import islice

from fstlang.base.diagnostics import printable
from fstlang.fst import atoms
from fstlang.fst.algebra import rational, relations
from fstlang.fst.algebra._shortest_distance import count_paths
from fstlang.fst.algebra.paths import SOME_SYMBOL, Pair, best_pairs, random_pairs
from fstlang.fst.table import Side
from fstlang.fst.transducer import Transducer

SHOWN = 8
TRIES = 150
FEW_STATES = 60
SHORT_WALK = 25  # arcs of a machine, or lexicons of a network, after which a walk heads for the end


def sample_pairs(model: Transducer, count: int = SHOWN) -> list[Pair]:
    """The shortest of a small machine. Those of a large one are mere letters and digits, so it is walked at random."""
    table = model.table
    if table.states <= FEW_STATES or 0 <= count_paths(table) <= count:
        return list(islice(best_pairs(table), count))
    walked = {pair[:2]: pair for pair in islice(random_pairs(table, 0, SHORT_WALK), max(TRIES, 3 * count))}
    return sorted(walked.values(), key=oddness)[:count]


def oddness(pair: Pair) -> tuple[bool, bool, bool]:
    return SOME_SYMBOL in pair.lower, not pair.lower[:2].isalpha(), not 3 <= len(pair.lower) <= 12


def pair_lines(pairs: Iterable[Pair]) -> list[str]:
    return [printable(" : ".join(side or '""' for side in dict.fromkeys(pair[:2]))) for pair in pairs]


def completions(model: Transducer, typed: str, side: Side, count: int) -> list[str]:
    """The shortest strings on one side that begin with `typed`, which may stop in the middle of a tag."""
    lookup = model.generator if side == "upper" else model.parser
    tags = [(symbol, cut) for symbol in model.long_symbols for cut in range(1, len(symbol))]
    beginnings = {typed, *(typed + symbol[cut:] for symbol, cut in tags if typed.endswith(symbol[:cut]))}
    begun = rational.union(*(lookup.acceptor(beginning) for beginning in sorted(beginnings)))
    wanted = rational.concat(begun, rational.star(atoms.ANY_SYMBOL))
    table = model.table if side == "upper" else relations.invert(model.table)
    found = best_pairs(relations.project(relations.compose(wanted, table), "upper"))
    return [pair.upper for pair in islice(found, count) if not (table.is_open and SOME_SYMBOL in pair.upper)]
