"""Non-concatenative morphology (Beesley and Karttunen 2003): infixes, roots and patterns, and reduplication."""

from fstlang.base.diagnostics import FstlangError
from fstlang.base.symbols import RESERVED, Flag
from fstlang.fst.algebra.boolean import difference, strings_of
from fstlang.fst.algebra.paths import finite_pairs
from fstlang.fst.algebra.plain_flags import with_live_flags, with_plain_flags
from fstlang.fst.algebra.rational import concat, ignoring, union, weighted
from fstlang.fst.algebra.relations import compose, cross, require_acceptor
from fstlang.fst.atoms import ANY_SYMBOL, ANYTHING, EMPTY_STRING, split_word_list, string, symbol_strings
from fstlang.fst.table import ArcTable

DEFAULT_SLOT = "_"


def _one_string(table: ArcTable, role: str) -> tuple[str, ...]:
    pairs = list(finite_pairs(require_acceptor(table, role), role))
    if len(pairs) != 1:
        raise FstlangError(f"{role} must be one string, not {len(pairs)}")
    return pairs[0][0]


def infix(stems: ArcTable, affix: ArcTable, after: ArcTable) -> ArcTable:
    """The affix put into each stem's lower side, after the longest beginning that matches `after`."""
    after = strings_of(require_acceptor(after, "the place of an infix"), "upper")
    mark = string([RESERVED + "infix"])
    # A mark is misplaced if some match of `after` goes on past it.
    overrun = concat(compose(ignoring(after, mark), concat(ANYTHING, mark, ANY_SYMBOL, ANYTHING)), ANYTHING)
    placed = difference(concat(after, mark, ANYTHING), overrun)
    marking = compose(concat(ANYTHING, cross(EMPTY_STRING, mark), ANYTHING), placed)
    filling = concat(ANYTHING, cross(mark, require_acceptor(affix, "an infix")), ANYTHING)
    return compose(stems, compose(marking, filling))


def interdigitate(roots: ArcTable, patterns: ArcTable, slot: ArcTable | None = None) -> ArcTable:
    """Each pattern's slots filled in order with the symbols of each root that has just so many.

    The upper side is the root's, then the pattern's.
    """
    slots = (DEFAULT_SLOT,) if slot is None else _one_string(slot, "the slot")
    if len(slots) != 1:
        raise FstlangError("the slot must be one symbol")
    stems = []
    for (upper, lower), weight in finite_pairs(patterns, "the patterns").items():
        if slots[0] not in lower:
            raise FstlangError(
                f"the pattern {''.join(lower)} has no slot", hint=f"write {slots[0]} where a letter of the root goes"
            )
        weave = concat(*(ANY_SYMBOL if symbol == slots[0] else string([], [symbol]) for symbol in lower))
        stems.append(weighted(concat(compose(roots, weave), string([] if upper == lower else upper, [])), weight))
    return union(*stems)


def reduplicate(words: ArcTable, between: ArcTable = EMPTY_STRING) -> ArcTable:
    """Each pair of a finite relation with its lower side said twice."""
    joint = _one_string(between, "what stands between the copies")
    pairs = finite_pairs(with_plain_flags(words), "what is reduplicated")
    uppers, lowers = [], []
    for sides in pairs:  # the flags go first, and once
        flags = tuple(filter(Flag.parse, sides[0]))
        upper, lower = (tuple(symbol for symbol in side if not Flag.parse(symbol)) for side in sides)
        uppers.append(flags + upper)
        lowers.append(flags + lower + joint + lower)
    return with_live_flags(split_word_list(symbol_strings(uppers + lowers), len(pairs), list(pairs.values())))
