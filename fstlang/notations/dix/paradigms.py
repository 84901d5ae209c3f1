"""Paradigms and sections as networks.

An entry is a row of pieces: strings, paradigms, expressions. Entries that differ only in their first string, the stem,
make one lexicon, and what stands before and after the stems is shared. So a paradigm is copied once for each
thing that can follow it, not once for each entry.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

from fstlang.base import limits
from fstlang.base.diagnostics import Span
from fstlang.base.symbols import Inventory
from fstlang.language import syntax
from fstlang.language.syntax import Definition, Node
from fstlang.notations.foreign import name_of
from fstlang.notations.xerox.operators import LIVE_FLAGS

END = "#"

Piece: TypeAlias = "Paradigm | Node"
Pieces: TypeAlias = "tuple[Piece, ...]"


@dataclass
class Stems:
    uppers: list[str] = field(default_factory=list)
    lowers: list[str] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)


@dataclass(eq=False)
class Paradigm:
    """A `<pardef>`, or a `<section>`."""

    name: str
    place: Span
    lexicons: list[tuple[Pieces, syntax.Entries, Pieces]] = field(default_factory=list)
    copies: int = 1  # about how many paradigms it holds when it is written out

    def add(self, before: Pieces, stems: Stems, after: Pieces, inventory: Inventory) -> None:
        lowers = None if stems.lowers == stems.uppers else stems.lowers
        place, weights = self.place.source.line_span(stems.lines[0]), stems.weights if any(stems.weights) else []
        self.lexicons.append(
            (before, syntax.Entries(place, stems.uppers, lowers, weights, stems.lines, inventory), after)
        )

    def count_copies(self) -> None:
        """As `NetworkBuilder` shares them. Those that end its words can share their own ends, so only one counts."""
        seen: dict[tuple[int, Piece, bool], int] = {}
        inner = last = 0
        for before, _, after in self.lexicons:
            for is_after, pieces in ((False, before), (True, after[::-1])):
                state = 0
                for piece in pieces:
                    if (key := (state, piece, is_after)) not in seen:
                        seen[key] = len(seen) + 1
                        copies = piece.copies if isinstance(piece, Paradigm) else 0
                        inner, last = (inner, max(last, copies)) if is_after and not state else (inner + copies, last)
                    state = seen[key]
        self.copies = min(max(inner + last, 1), limits.MAX_PARADIGM_COPIES + 1)

    @property
    def uses(self) -> list[Paradigm]:
        pieces = (piece for before, _, after in self.lexicons for piece in (*before, *after))
        return [piece for piece in dict.fromkeys(pieces) if isinstance(piece, Paradigm)]

    @cached_property
    def definition(self) -> Definition:
        """Ask for these in the order of the file, and none has to wait for another."""
        builder = NetworkBuilder(self.name, self.place, continues=False)
        builder.enter(self, builder.start)
        return builder.definition()


class NetworkBuilder:
    """With `continues`, a paradigm that ends a word is a state, like a continuation class, and is not compiled."""

    def __init__(self, name: str, place: Span, *, continues: bool) -> None:
        self.place, self.continues = place, continues
        self.links: list[syntax.Link] = []
        self.places: dict[str, Span] = {END: place}
        self.titles: dict[str, str] = {}
        self._copies: dict[str, int] = {}
        self._pending: list[tuple[Paradigm, str]] = []
        self._after: dict[tuple[str, Piece], str] = {}
        self._before: dict[tuple[Piece, str], str] = {}
        self.start = self.new_state(name, place)

    def new_state(self, name: str, place: Span) -> str:
        state = name
        while state in self.places:
            self._copies[name] = self._copies.get(name, 1) + 1
            state = f"{name} ({self._copies[name]})"
        self.places[state], self.titles[state] = place, name
        return state

    def link(self, source: str, piece: Piece, destination: str) -> None:
        label = name_of(piece.definition) if isinstance(piece, Paradigm) else piece
        self.links.append(syntax.Link(label.span, source, destination, label))

    def enter(self, paradigm: Paradigm, state: str) -> None:
        self._pending.append((paradigm, state))

    def definition(self) -> Definition:
        for paradigm, state in self._pending:
            for before, entries, after in paradigm.lexicons:
                source, destination = state, END
                for piece in before:
                    source = self._state_after(source, piece, paradigm)
                for piece in reversed(after):
                    destination = self._state_before(piece, destination, paradigm)
                self.link(source, entries, destination)
        network = syntax.Network(self.place, self.start, {END: 0.0}, tuple(self.links), self.places, self.titles)
        return Definition(self.place, self.titles[self.start], "lexicon", LIVE_FLAGS(self.place, network))

    def _state_after(self, source: str, piece: Piece, owner: Paradigm) -> str:
        if (source, piece) not in self._after:
            self._after[source, piece] = self.new_state(owner.name, owner.place)
            self.link(source, piece, self._after[source, piece])
        return self._after[source, piece]

    def _state_before(self, piece: Piece, destination: str, owner: Paradigm) -> str:
        if (piece, destination) not in self._before:
            named = piece if isinstance(piece, Paradigm) else owner
            state = self._before[piece, destination] = self.new_state(named.name, named.place)
            if named is piece and destination == END and self.continues:
                self.enter(named, state)
            else:
                self.link(state, piece, destination)
        return self._before[piece, destination]
