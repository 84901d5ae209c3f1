"""The rarer operators of the Xerox calculus (Beesley and Karttunen 2003; Hulden 2009).

In that calculus a flag is an ordinary symbol until a word is looked up. So its readers spell flags as plain text,
and `with_live_flags` wakes them at the end.
"""

from collections.abc import Sequence
from functools import partial, reduce

import numpy as np

from fstlang.base.diagnostics import FstlangError
from fstlang.base.limits import MAX_PRODUCT_STEPS, too_large
from fstlang.base.symbols import EDGE, EPSILON, FIRST_SYMBOL, IDENTITY, RESERVED, UNKNOWN, Flag, is_flag
from fstlang.fst.algebra.aligned import aligned_difference, aligned_intersection
from fstlang.fst.algebra.boolean import strings_of
from fstlang.fst.algebra.cascade import Cascade
from fstlang.fst.algebra.flags import eliminate_flags
from fstlang.fst.algebra.optimization import minimize, optimize
from fstlang.fst.algebra.paths import finite_pairs
from fstlang.fst.algebra.rational import (
    Link,
    concat,
    concat_unoptimized,
    ignoring,
    network,
    repeat,
    star,
    union,
    unweighted,
    weighted,
)
from fstlang.fst.algebra.relations import compose, cross, project, reverse
from fstlang.fst.alphabet import extend_alphabet, harmonize, renamed, used_symbols
from fstlang.fst.atoms import ANY_SYMBOL, ANYTHING, EMPTY_STRING, numbered, one_of, string
from fstlang.fst.table import NOT_FINAL, Arc, ArcTable


def with_live_flags(table: ArcTable) -> ArcTable:
    flags = {symbol: Flag.parse(symbol) for symbol in table.alphabet if symbol.startswith("@")}
    return renamed(table, {symbol: flag.symbol for symbol, flag in flags.items() if flag})


def with_plain_flags(table: ArcTable) -> ArcTable:
    if not table.has_flags:
        return table
    return _respelt(table, [symbol.removeprefix(RESERVED) if is_flag(symbol) else symbol for symbol in table.alphabet])


def _respelt(table: ArcTable, *spellings: list[str]) -> ArcTable:
    """Each arc once for each new spelling of the alphabet. Unknown-symbol arcs are not widened to the new names."""
    alphabet, label_of = numbered(symbol for symbols in spellings for symbol in symbols)
    versions = [
        table.with_arcs(upper=labels[table.side("upper")], lower=labels[table.side("lower")])
        for labels in (np.array([*range(FIRST_SYMBOL), *map(label_of.__getitem__, symbols)]) for symbols in spellings)
    ]
    sources, arcs = np.concatenate([v.sources for v in versions]), np.concatenate([v.arcs for v in versions])
    return ArcTable.packed(alphabet, sources, arcs, table.finals)


def without_flags(table: ArcTable, feature: ArcTable | None = None) -> ArcTable:
    return with_plain_flags(eliminate_flags(with_live_flags(table), feature.alphabet if feature else None))


def compose_past_flags(*tables: ArcTable) -> ArcTable:
    """Composition in which flags count as empty, and the machines share their features."""
    live = list(map(with_live_flags, tables))
    if sum(table.has_flags for table in live) < 2:
        return with_plain_flags(Cascade(live).table)
    return with_plain_flags(reduce(partial(compose, shared_flags=True), live))


def compose_flags_apart(first: ArcTable, second: ArcTable) -> ArcTable:
    """Composition in which flags count as empty, and each machine obeys only its own."""
    return with_plain_flags(compose(with_live_flags(first), with_live_flags(second)))


def with_two_sided_flags(table: ArcTable) -> ArcTable:
    """Each flag on an arc of its own, on both sides."""
    is_a_flag = {label for symbol, label in table.label_of.items() if Flag.parse(symbol)}
    rows: list[list[Arc]] = [[] for _ in range(table.states)]
    for state in range(table.states):
        for upper, lower, target, weight in table.leaving(state):
            source = state
            for flag in dict.fromkeys(label for label in (upper, lower) if label in is_a_flag):
                rows[source].append((flag, flag, len(rows), 0))
                source = len(rows)
                rows.append([])
            rows[source].append((upper * (upper not in is_a_flag), lower * (lower not in is_a_flag), target, weight))
    return optimize(ArcTable.from_rows(table.alphabet, rows, dict(enumerate(table.finals.tolist()))))


def containing(table: ArcTable) -> ArcTable:
    return concat(ANYTHING, table, ANYTHING)


def containing_once(table: ArcTable, whatever: ArcTable = ANYTHING) -> ArcTable:
    """Two occurrences count as two even if they overlap or begin together."""
    plain, something = unweighted(table), aligned_difference(whatever, EMPTY_STRING)
    begins_later = aligned_intersection(concat(plain, whatever), concat(something, plain, whatever))
    ends_later = aligned_intersection(plain, concat(plain, something))
    twice = concat_unoptimized(whatever, union(begins_later, ends_later), whatever)
    return aligned_difference(concat(whatever, table, whatever), twice)


def excluding(table: ArcTable, symbols: ArcTable) -> ArcTable:
    """The same arcs over a larger alphabet, so that unknown-symbol arcs no longer stand for those symbols."""
    alphabet, label_of = numbered([*table.alphabet, *symbols.alphabet])
    labels = np.array([*range(FIRST_SYMBOL), *map(label_of.__getitem__, table.alphabet)])
    return table.with_arcs(alphabet, upper=labels[table.side("upper")], lower=labels[table.side("lower")])


def with_unknown_as_edge(table: ArcTable) -> ArcTable:
    """The edge of the word as an ordinary symbol, which unknown-symbol arcs match unless the alphabet has it."""
    stand_in = "\U000f0000edge"
    return (
        table
        if EDGE in table.alphabet
        else relabelled(extend_alphabet(table, [stand_in]), string([stand_in]), string([EDGE]))
    )


def ignoring_inside(table: ArcTable, ignored: ArcTable) -> ArcTable:
    """As `ignoring`, but never at either end."""
    mark = string([RESERVED + "ignored"])
    marked = ignoring(table, mark)
    whatever = star(
        union(ANY_SYMBOL, mark, cross(ANY_SYMBOL, ANY_SYMBOL), _deleting(ANY_SYMBOL), cross(EMPTY_STRING, ANY_SYMBOL))
    )
    return substituted(aligned_difference(marked, union(concat(mark, whatever), concat(whatever, mark))), mark, ignored)


def shuffle(first: ArcTable, second: ArcTable) -> ArcTable:
    """Every interleaving of a path of each."""
    first, second = harmonize([first, second])
    width = second.states
    if first.size * width + second.size * first.states > 10 * MAX_PRODUCT_STEPS:
        raise too_large("arcs to interleave", 10 * MAX_PRODUCT_STEPS)
    by_first, by_second = np.repeat(first.arcs, width), np.tile(second.arcs, first.states).copy()
    still_second = np.tile(np.arange(width), len(first.arcs))
    still_first = np.repeat(np.arange(first.states), len(second.arcs)) * width
    by_first["target"] = by_first["target"] * width + still_second
    by_second["target"] += still_first
    sources = [
        np.repeat(first.sources, width) * width + still_second,
        np.tile(second.sources, first.states) + still_first,
    ]
    finals = np.add.outer(first.finals, second.finals).ravel()
    return optimize(
        ArcTable.packed(first.alphabet, np.concatenate(sources), np.concatenate([by_first, by_second]), finals)
    )


def _deleting(table: ArcTable) -> ArcTable:
    return cross(project(table, "upper"), EMPTY_STRING)


def left_quotient(beginnings: ArcTable, whole: ArcTable) -> ArcTable:
    return project(compose(whole, concat(_deleting(beginnings), ANYTHING)), "lower")


def right_quotient(whole: ArcTable, endings: ArcTable) -> ArcTable:
    return project(compose(whole, concat(ANYTHING, _deleting(endings))), "lower")


def interleaving_quotient(whole: ArcTable, removed: ArcTable) -> ArcTable:
    return project(compose(whole, shuffle(ANYTHING, _deleting(removed))), "lower")


def relabelled(table: ArcTable, old: ArcTable, *news: ArcTable) -> ArcTable:
    """Each arc with the symbol `old` replaced by one for each of `news`, which are symbols or empty.

    As in foma, the symbol is renamed: `?` comes to match the old name, and no longer the new ones.
    """
    if set(old.alphabet).isdisjoint(table.alphabet):
        return table
    if not news:
        label = table.label_of[old.alphabet[0]]
        rest = table.only_arcs((table.side("upper") != label) & (table.side("lower") != label))
        return relabelled(rest, old, EMPTY_STRING)
    spellings = [["".join(new.alphabet) if s in old.alphabet else s for s in table.alphabet] for new in news]
    return optimize(_respelt(table, *spellings))


def spliced(table: ArcTable, links: Sequence[Link]) -> ArcTable:
    """With further machines between its states."""
    table, *parts = harmonize([table, *(part for _, part, _ in links)])
    rows = [table.leaving(state) for state in range(table.states)]
    for (source, _, target), part in zip(links, parts, strict=True):
        first = len(rows)
        rows[source].append((EPSILON, EPSILON, first, 0))
        for state, final in enumerate(part.finals.tolist()):
            rows.append([(up, down, first + onward, weight) for up, down, onward, weight in part.leaving(state)])
            rows[-1] += [(EPSILON, EPSILON, target, final)] if final != NOT_FINAL else []
    return optimize(ArcTable.from_rows(table.alphabet, rows, dict(enumerate(table.finals.tolist()))))


def with_label_replaced(table: ArcTable, old: ArcTable, new: ArcTable) -> ArcTable:
    """The machine `new` in place of each arc that has the pair of `old`, where `?` is only the unknown symbol."""
    pairs = old.arcs[["upper", "lower"]].tolist()
    pairs = [pair for pair in pairs if not {IDENTITY, UNKNOWN}.isdisjoint(pair)] or pairs
    labels = [*range(FIRST_SYMBOL), *(table.label_of.get(symbol, -1) for symbol in old.alphabet)]
    is_old = np.zeros(len(table.arcs), np.bool_)
    for upper, lower in pairs:
        is_old |= (table.side("upper") == labels[upper]) & (table.side("lower") == labels[lower])
    places = zip(table.sources[is_old].tolist(), table.arcs[is_old].tolist(), strict=True)
    return spliced(table.only_arcs(~is_old), [(source, weighted(new, arc[3]), arc[2]) for source, arc in places])


def with_label_replaced_unharmonized(table: ArcTable, old: ArcTable, new: ArcTable) -> ArcTable:
    """As HFST does it: no `?` is widened to the other machine's symbols, and it comes to match those that are gone."""
    table = with_label_replaced(excluding(table, new), old, excluding(new, table))
    for symbol in set(old.alphabet) - used_symbols(table):
        table = relabelled(table, string([symbol]))
    return table


def with_loops_at(table: ArcTable, labels: ArcTable, *, final: bool | None = None) -> ArcTable:
    """Each label of `labels` as a loop at the minimal machine's states: the final ones, the others, or all."""
    table, loop = minimize(table), labels_of(labels)
    states = [state for state, end in enumerate(table.finals.tolist()) if final in (None, end != NOT_FINAL)]
    return spliced(table, [(state, loop, state) for state in states])


def flattened(table: ArcTable, gap: ArcTable) -> ArcTable:
    """An acceptor that spells each arc as its upper and then its lower symbol, with `gap` for an empty side."""
    table, gap = harmonize([optimize(table), gap])
    if table.is_open or len(gap.arcs) != 1:
        raise FstlangError("_flatten takes a network without ?, and one symbol", hint="write _flatten(Network, gap)")
    rows: list[list[Arc]] = [[] for _ in range(table.states)]
    for source, (upper, lower, target, weight) in zip(table.sources.tolist(), table.arcs.tolist(), strict=True):
        first, second = (label or int(gap.side("upper")[0]) for label in (upper, lower))
        rows[source].append((first, first, len(rows), weight))
        rows.append([(second, second, target, 0)])
    return optimize(ArcTable.from_rows(table.alphabet, rows, dict(enumerate(table.finals.tolist()))))


def _one_step(table: ArcTable, arcs: list[Arc]) -> ArcTable:
    return ArcTable.from_rows(table.alphabet, [arcs, []], {1: 0})


def substituted(table: ArcTable, old: ArcTable, new: ArcTable) -> ArcTable:
    """A copy of the machine `new` in place of each arc that has the symbol `old`."""
    if len(old.alphabet) != 1:
        raise FstlangError("only one symbol can be replaced", hint="name a single symbol")
    [symbol] = old.alphabet
    if symbol not in table.alphabet:
        return table
    label = table.label_of[symbol]
    links: list[Link] = []
    for state in range(table.states):
        kept: dict[int, list[Arc]] = {}
        for upper, lower, target, weight in table.leaving(state):
            if label not in (upper, lower):
                kept.setdefault(target, []).append((upper, lower, 1, weight))
                continue
            rest = _one_step(table, [(upper * (upper != label), lower * (lower != label), 1, weight)])
            if upper == lower:
                links.append((state, concat(rest, new), target))
            else:
                above, below = (new, unweighted(rest)) if upper == label else (unweighted(rest), new)
                links.append((state, weighted(cross(project(above, "upper"), project(below, "lower")), weight), target))
        links += [(state, _one_step(table, arcs), target) for target, arcs in kept.items()]
    return renamed(network(table.finals.tolist(), links), {symbol: ""} if symbol.startswith(RESERVED) else {})


def substituted_unharmonized(table: ArcTable, old: ArcTable, new: ArcTable) -> ArcTable:
    """As HFST substitutes: neither machine's `?` is widened to the other's symbols, and `?` comes to match `old`."""
    stand_in = string([RESERVED + "substituted"])
    table = relabelled(table, old, stand_in)
    if stand_in.alphabet[0] not in table.alphabet:
        return table
    return substituted(excluding(table, new), stand_in, excluding(new, table))


def letter_machine(table: ArcTable) -> ArcTable:
    """Every multi-character symbol spelt out."""
    long = [symbol for symbol in table.alphabet if len(symbol) > 1 and not Flag.parse(symbol) and symbol[0] != RESERVED]
    short = ANY_SYMBOL.with_alphabet(tuple(long))
    joining = star(union(short, *(string(list(symbol), [symbol]) for symbol in long)))
    splitting = star(union(short, *(string([symbol], list(symbol)) for symbol in long)))
    return compose(compose(joining, table), splitting)


def closed(table: ArcTable, *, copying: bool = False) -> ArcTable:
    """Without the arcs for unknown symbols; with `copying`, those that leave the symbol as it is stay."""
    unwanted = [UNKNOWN] if copying else [UNKNOWN, IDENTITY]
    return optimize(table.only_arcs(~np.isin(table.side("upper"), unwanted) & ~np.isin(table.side("lower"), unwanted)))


def all_final(table: ArcTable) -> ArcTable:
    return table if table.is_empty else optimize(table.with_finals(np.zeros(table.states)))


def substrings(table: ArcTable) -> ArcTable:
    return reverse(all_final(reverse(all_final(table))))


def symbols_of(table: ArcTable) -> ArcTable:
    return union(one_of(table.alphabet), ANY_SYMBOL) if table.is_open else one_of(used_symbols(table))


def labels_of(table: ArcTable) -> ArcTable:
    return optimize(_one_step(table, [(up, down, 1, 0) for up, down in set(table.arcs[["upper", "lower"]].tolist())]))


def with_equal_parts(table: ArcTable, left: ArcTable, right: ArcTable) -> ArcTable:
    """The pairs on whose lower side everything between `left` and `right` is one and the same string."""
    left, right = strings_of(left, "lower"), strings_of(right, "lower")
    plain = aligned_difference(ANYTHING, containing(union(left, right)))
    part = concat(left, plain, right, plain)
    with_copies = concat(plain, repeat(part, 2, None))
    words = aligned_intersection(strings_of(table, "lower"), with_copies)
    firsts = concat(_deleting(concat(plain, left)), plain, _deleting(concat(right, ANYTHING)))
    lasts = concat(_deleting(concat(ANYTHING, left)), plain, _deleting(concat(right, plain)))
    candidates = aligned_intersection(*(project(compose(words, picking), "lower") for picking in (firsts, lasts)))
    # Only symbols that the words use are spelt out, which keeps each of the many copies small.
    between = aligned_intersection(plain, star(symbols_of(words)))
    opening, closing = minimize(concat(between, left)), minimize(concat(right, between))
    links: list[Link] = [(0, opening, 1)]
    copied = finite_pairs(candidates, "what _eq compares")
    for number, (symbols, _) in enumerate(copied, 2):
        copy = concat(string(symbols), closing)
        links += [(1, copy, number), (number, concat_unoptimized(left, copy), number)]
    equal = network([NOT_FINAL, NOT_FINAL, *[0] * len(copied)], links)
    return compose(table, union(equal, aligned_difference(ANYTHING, with_copies)))
