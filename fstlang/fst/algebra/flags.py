"""Flag diacritics (Beesley and Karttunen 2003): eliminating them, and keeping two machines' features apart.

Eliminating a feature composes with an acceptor of its settings, so the result is exponential in the features at worst.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from fstlang.base import limits
from fstlang.base.deferred import np
from fstlang.base.symbols import FIRST_SYMBOL, IDENTITY, Flag
from fstlang.fst.algebra._compose import compose
from fstlang.fst.algebra.directions import ONE_WAY, as_read_from
from fstlang.fst.algebra.optimization import optimize
from fstlang.fst.alphabet import renamed
from fstlang.fst.explore import Move, explore
from fstlang.fst.table import Arc, ArcTable

# A feature's setting: None if unset, else a value and whether it is affirmed or denied.
Setting = tuple[str, bool] | None


def flags_of(table: ArcTable) -> dict[int, Flag]:
    parsed = {label: Flag.parse(table.symbol(label)) for label in range(FIRST_SYMBOL, table.flags_end)}
    return {label: flag for label, flag in parsed.items() if flag}


def flag_tests(table: ArcTable) -> tuple[list[tuple[str, int, int]], int]:
    """For the kernels: each label's operator, feature and value, up to the last flag; and the count of features."""
    flags = flags_of(table).values()
    features = sorted({"", *(feature for flag in flags for feature in _features(flag))})
    number_of = {name: at for at, name in enumerate(dict.fromkeys([*features, *(flag.value for flag in flags)]))}
    tests = [(flag.operator, number_of[flag.feature], number_of[flag.value]) for flag in flags]
    return [("C", 0, 0)] * FIRST_SYMBOL + tests, len(features)


def after_flag(flag: Flag, settings: dict[str, Setting]) -> dict[str, Setting] | None:
    """The settings after the flag, or None if it blocks the path. The lookup kernel has the same rules."""
    now, wanted = settings.get(flag.feature), (flag.value, True)
    match flag.operator:
        case "P" | "N":
            return {**settings, flag.feature: (flag.value, flag.operator == "P") if flag.value else None}
        case "C":
            return {**settings, flag.feature: None}
        case "U":
            fits = now in (None, wanted) or (now is not None and not now[1] and now[0] != flag.value)
            return {**settings, flag.feature: wanted if flag.value else None} if fits else None
        case "E":
            return settings if now == settings.get(flag.value) else None
    holds = now == wanted if flag.value else now is not None
    return settings if holds == (flag.operator == "R") else None


def erase_flags(table: ArcTable) -> ArcTable:
    """Every flag taken to pass."""
    return renamed(table, {flag.symbol: "" for flag in flags_of(table).values()})


def _features(flag: Flag) -> set[str]:
    return {flag.feature, flag.value} if flag.operator == "E" else {flag.feature}


def explore_settings(flags: Mapping[int, Flag], others: Sequence[int], most: int) -> list[list[Arc]]:
    """The arcs of an acceptor with a state for each setting of the features. The other labels change none."""
    features = sorted({feature for flag in flags.values() for feature in _features(flag)})

    def moves(values: tuple[Setting, ...]) -> Iterator[Move[tuple[Setting, ...]]]:
        yield from ((label, label, values, 0) for label in others)
        settings = dict(zip(features, values, strict=True))
        for label, flag in flags.items():
            if (following := after_flag(flag, settings)) is not None:
                yield label, label, tuple(following.values()), 0

    unset: tuple[Setting, ...] = (None,) * len(features)
    return explore(unset, moves, "combinations of flag values", most, len(others) + len(flags))[1]


def _checker(table: ArcTable, checked: dict[int, Flag]) -> ArcTable:
    """An acceptor of the label strings in which no checked flag blocks."""
    others = [IDENTITY, *(set(range(FIRST_SYMBOL, FIRST_SYMBOL + len(table.alphabet))) - checked.keys())]
    rows = explore_settings(checked, others, limits.MAX_PRODUCT_STEPS)
    return ArcTable.from_rows(table.alphabet, rows, dict.fromkeys(range(len(rows)), 0))


def eliminate_flags(table: ArcTable, features: Iterable[str] | None = None) -> ArcTable:
    """The same relation with those features kept track of by states. Each side obeys its own flags.

    With no features named, no flag is left, and so of the one-way paths only the generator's stay.
    """
    if not table.has_flags:
        return table
    if features is None:
        table = as_read_from(table, "upper")
    for feature in sorted({flag.feature for flag in flags_of(table).values()} if features is None else features):
        flags = flags_of(table)
        tied = {feature}  # features that are compared with each other must go together
        for _ in range(sum(flag.operator == "E" for flag in flags.values())):
            tied = tied.union(*(_features(flag) for flag in flags.values() if tied & _features(flag)))
        if checked := {label: flag for label, flag in flags.items() if flag.feature in tied}:
            checker = _checker(table, checked)
            passed = ArcTable(table.alphabet, compose(checker, table, FIRST_SYMBOL))
            if (np.isin(table.side("lower"), list(checked)) != np.isin(table.side("upper"), list(checked))).any():
                passed = ArcTable(table.alphabet, compose(passed, checker, FIRST_SYMBOL))
            table = optimize(renamed(passed, {flag.symbol: "" for flag in checked.values()}))
    return table


def fresh_features(own: set[str], taken: set[str]) -> dict[str, str]:
    """A new name, with primes, for each feature that is in both."""
    primes = "'"
    while any(feature + primes in taken | own for feature in taken & own):
        primes += "'"
    return {feature: feature + primes for feature in taken & own}


def flags_apart(first: ArcTable, second: ArcTable) -> ArcTable:
    """`second`, with any feature that `first` also uses renamed, so that neither disturbs the other."""
    if not (first.has_flags and second.has_flags):
        return second
    taken = {feature for flag in flags_of(first).values() for feature in _features(flag)} - {ONE_WAY}
    flags = flags_of(second).values()
    own = {feature for flag in flags for feature in _features(flag)}
    fresh = {feature: feature for feature in own} | fresh_features(own, taken)
    names = {
        flag.symbol: Flag(flag.operator, fresh[flag.feature], fresh[flag.value] if flag.operator == "E" else flag.value)
        for flag in flags
    }
    return renamed(second, {old: new.symbol for old, new in names.items()})
