"""Paths that only parsing, or only generating, may take.

Such a path has an arc with a flag that always fails, on one side only. Lookup heeds the flags on the side that it
reads, as foma and HFST do, so the flag stops one direction and is invisible to the other. It needs no care in
composition, concatenation, union or inversion; an operation that compares pairs is done once for each direction.
"""

from collections.abc import Callable

from fstlang.base.deferred import np
from fstlang.base.symbols import FIRST_SYMBOL, Flag
from fstlang.fst.algebra.optimization import optimize, trim
from fstlang.fst.algebra.rational import concat, union
from fstlang.fst.alphabet import renamed
from fstlang.fst.atoms import string
from fstlang.fst.table import ArcTable, Side

ONE_WAY = "one-way"  # the feature, which no flag sets; its value says what made the path
_PREFIX = Flag("R", ONE_WAY).symbol[:-1] + "."


def one_way_flags(table: ArcTable) -> list[str]:
    return [symbol for symbol in table.alphabet[: table.flags_end - FIRST_SYMBOL] if symbol.startswith(_PREFIX)]


def one_way_flag(reason: str) -> str:
    return Flag("R", ONE_WAY, reason).symbol


def only_read_from(table: ArcTable, side: Side, flag: str) -> ArcTable:
    """The same paths, for parsing alone if `side` is the lower one, and else for generating alone."""
    return concat(string([flag], []) if side == "lower" else string([], [flag]), table)


def as_read_from(table: ArcTable, side: Side) -> ArcTable:
    """The machine as parsing ("lower") or generating ("upper") sees it, with no one-way path left."""
    if not (flags := one_way_flags(table)):
        return table
    labels = [table.label_of[flag] for flag in flags]
    passable = trim(table.only_arcs(~np.isin(table.side(side), labels)))
    plain = renamed(passable, dict.fromkeys(flags, ""))
    return optimize(plain) if plain.has_epsilons else plain


def of_both_directions(parser: ArcTable, generator: ArcTable, flag: str) -> ArcTable:
    """One machine that parses as the first does, and generates as the second does."""
    if parser.alphabet == generator.alphabet and parser.raw == generator.raw:
        return parser
    return union(only_read_from(parser, "lower", flag), only_read_from(generator, "upper", flag))


def in_each_direction(operation: Callable[..., ArcTable], *tables: ArcTable) -> ArcTable:
    if not (flags := [flag for table in tables for flag in one_way_flags(table)]):
        return operation(*tables)
    parser = operation(*(as_read_from(table, "lower") for table in tables))
    return of_both_directions(parser, operation(*(as_read_from(table, "upper") for table in tables)), min(flags))
