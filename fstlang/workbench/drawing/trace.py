"""The part of a machine that one word touches.

It is the product of the machine with the word and the flag settings, built breadth first and then trimmed (Hopcroft and
Ullman 1979). The time is the arcs times the length of the word times the settings reached.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fstlang.base.symbols import EPSILON, FIRST_SYMBOL
from fstlang.fst.algebra.flags import Setting, after_flag, flags_of
from fstlang.fst.algebra.optimization import trim
from fstlang.fst.explore import Move, explore
from fstlang.fst.lookup.lookup import Lookup
from fstlang.fst.table import Arc, ArcTable
from fstlang.fst.transducer import Transducer

StateArc = tuple[int, Arc]
Place = tuple[int, int, frozenset[tuple[str, Setting]]]  # a state, how much of the word is read, the flags' settings


class WordTrace(NamedTuple):
    tried: set[StateArc]
    succeeded: set[StateArc]  # those on a path that accepts the word
    furthest: Sequence[Sequence[StateArc]] = ()  # if none does, the shortest paths that read the most of it


def likeliest_first(model: Transducer) -> tuple[Lookup, Lookup]:
    """A word is most often meant to be parsed; but rules, which take nearly any input both ways, to be applied."""
    return (model.generator, model.parser) if model.table.is_open_on("upper") else (model.parser, model.generator)


def trace(lookup: Lookup, word: str) -> WordTrace:
    table, text = lookup.table, lookup.acceptor(word)
    flags = flags_of(table)
    tried: list[StateArc] = []  # each move is labelled with its number here, from 1

    def moves(place: Place) -> Iterator[Move[Place]]:
        state, position, settings = place
        next_symbols = [(table.label_of.get(text.symbol(arc[0])), arc[2]) for arc in text.leaving(position)]
        for arc in table.leaving(state):
            label = arc[1] if lookup.reads == "lower" else arc[0]
            if label in flags:
                changed = after_flag(flags[label], dict(settings))
                reached = [] if changed is None else [(arc[2], position, frozenset(changed.items()))]
            elif label == EPSILON:
                reached = [(arc[2], position, settings)]
            else:
                wanted = label if label >= FIRST_SYMBOL else None
                reached = [(arc[2], following, settings) for found, following in next_symbols if found == wanted]
            for there in reached:
                tried.append((state, arc))
                yield len(tried), len(tried), there, 0

    start: Place = 0, 0, frozenset()
    places, rows = explore(start, moves, "steps to trace", hint="try a shorter word")
    finals = {at: table.finals[state] + text.finals[position] for at, (state, position, _) in enumerate(places)}
    accepting = trim(ArcTable.from_rows((), rows, finals))
    succeeded = {tried[number - 1] for number in accepting.side("upper").tolist()}
    furthest = [] if succeeded else _furthest([position for _, position, _ in places], rows)
    return WordTrace(set(tried), succeeded, [[tried[number - 1] for number in path] for path in furthest])


def _furthest(positions: list[int], rows: Sequence[Sequence[Arc]]) -> list[list[int]]:
    """The labels of a shortest path to each place at which the last readable symbol has just been read."""
    reached_by: dict[int, tuple[int, int]] = {}
    for source, row in enumerate(rows):  # which are in breadth-first order
        for label, _, target, _ in row:
            reached_by.setdefault(target, (source, label))
    paths, most = [], max(positions)
    for end, (source, _) in reached_by.items():
        if positions[source] < positions[end] == most:
            path, place = [], end
            while place:
                place, label = reached_by[place]
                path.append(label)
            paths.append(path[::-1])
    return paths
