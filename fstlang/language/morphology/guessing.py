"""A guesser: a grammar with any stem in place of the listed ones, by analogy with those that end alike (Lindén 2009).

A guessed stem is any letters, and then the last few of a listed stem with whatever that entry changes at its end. Its
cost is -ln of the letters' frequencies and of the share of the entries that end so and stand in that place of the
grammar, with continuation counts for the shorter endings (Kneser and Ney 1995). A longer ending explains more letters,
and so wins where there is one. Time is linear in the entries.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import takewhile
from math import log
from typing import NamedTuple

from fstlang.base.diagnostics import FstlangError, Report, did_you_mean
from fstlang.base.symbols import GAP, GUESS_TAG, Flag, Inventory, Separated, is_tag
from fstlang.fst.explore import reachable
from fstlang.language import syntax
from fstlang.language.morphology.partition import Partition, carriers, lexicons_in
from fstlang.language.operators import CONCAT, CROSS, UNION
from fstlang.language.rewriting import either, in_a_row, named, with_body
from fstlang.language.syntax import Definition, Entries, Name, Node, Operation, Text

LONGEST_ENDING = 4  # letters; each more is another layer of states
DISCOUNT = 0.5  # taken from each count, so that one odd entry weighs little (Ney, Essen and Kneser 1994)
# Before a short ending the rules must be followed through the unknown letters too, so rare ones are left out.
SHORT_ENDING, RARE_SHARE = 2, 1 / 2000
GUESSED_STEM = "guessed stem"  # a feature, whose flags show a tool where the stem lies in a path

Symbols = tuple[str, ...]
_GUESSED = frozenset(["guessed"])


class Analogy(NamedTuple):
    """An entry as what stands before its letters, the letters that both sides share, and what follows."""

    before: tuple[Symbols, Symbols]
    letters: Symbols
    after: tuple[Symbols, Symbols]


def _analogies(entries: Entries, rows: Sequence[int], inventory: Inventory) -> Iterator[Analogy]:
    split = (entries.inventory or inventory).split
    for row in rows:
        upper = tuple(symbol for symbol in split(entries.uppers[row]) if symbol != GAP)
        lower = tuple(symbol for symbol in split(entries.lowers[row]) if symbol != GAP) if entries.lowers else upper
        starts = [next((at for at, symbol in enumerate(side) if not is_tag(symbol)), 0) for side in (upper, lower)]
        pairs = zip(upper[starts[0] :], lower[starts[1] :], strict=False)
        shared = tuple(up for up, _ in takewhile(lambda pair: pair[0] == pair[1] and not is_tag(pair[0]), pairs))
        if any(map(str.isalpha, "".join(shared))):
            before, ends = (upper[: starts[0]], lower[: starts[1]]), [start + len(shared) for start in starts]
            yield Analogy(before, shared, (upper[ends[0] :], lower[ends[1] :]))


def _shortened(analogy: Analogy, length: int) -> Analogy:
    letters = analogy.letters
    return Analogy(analogy.before, letters[max(len(letters) - length, 0) :], analogy.after)


def _endings(analogies: Iterable[Analogy]) -> Counter[Analogy]:
    """An ending of the full length counts its entries, and a shorter one the different letters before it."""
    counts = Counter(_shortened(one, min(LONGEST_ENDING, len(one.letters) - 1)) for one in analogies)
    for length in range(LONGEST_ENDING, 0, -1):
        counts.update([_shortened(ending, length - 1) for ending in counts if len(ending.letters) == length])
    return counts


class Guesser:
    def __init__(self, call: syntax.Call, inventory: Inventory, tested: set[str], report: Report) -> None:
        self.tested = tested  # the attributes on which the grammar depends
        self._call, self._grammar, self._report = call, call.operands[0], report
        wanted: dict[Entries, set[int]] = {}
        for entries in (entries for lexicon in call.operands[1:] for entries in self._lexicons(lexicon)):
            wanted.setdefault(entries.origin or entries, set()).update(_rows_in_origin(entries))
        self.analogies: dict[Entries, dict[int, Analogy]] = {}  # by the rows of the whole lexicon
        used: dict[tuple[Entries, int], Analogy | None] = {}
        for entries in lexicons_in(self._grammar):
            lexicon = entries.origin or entries
            rows = [row for row in _rows_in_origin(entries) if row in wanted.get(lexicon, ())]
            for row in rows:
                if (lexicon, row) not in used:
                    used[lexicon, row] = next(_analogies(lexicon, [row], inventory), None)
            if found := {row: analogy for row in rows if (analogy := used[lexicon, row])}:
                self.analogies[entries] = found
        if not self.analogies:
            hint = "name the lexicons whose entries are the stems of its words"
            raise FstlangError("this grammar has no stem from those lexicons", call.span, hint)
        self._total = len(used)
        letters = Counter(letter for analogy in used.values() if analogy for letter in analogy.letters)
        total = letters.total() + 1
        costs = {letter: round(log(total / count), 2) for letter, count in letters.items()}
        self._any_letters = syntax.AnyLetters(call.span, self._grammar, costs, round(log(total), 2))

    def _lexicons(self, argument: Node) -> list[Entries]:
        """A lexicon of another notation has no definition, so it is sought by name in the grammar."""
        if not isinstance(argument, Text):
            return lexicons_in(argument)
        found: dict[str, list[Node]] = {}
        for node in reachable([self._grammar], carriers):
            if isinstance(node, syntax.Network):
                for link in node.links:
                    found.setdefault(link.source, []).append(link.label)
            elif isinstance(node, Name) and isinstance(node.target, Definition) and node.target.kind == "lexicon":
                found.setdefault(re.split(r"[\[(:?*+]", node.target.name.lstrip(":"))[0], []).append(node.target.body)
        plain = {re.sub(r"\W", "_", name): name for name in found}
        for name in (argument.text, argument.text.partition(".")[2]):
            if labels := found.get(name) or found.get(plain.get(name, "")):
                listed = [label for label in labels if isinstance(label, Entries)]
                return listed or [entries for label in labels for entries in lexicons_in(label)]
        hint = did_you_mean(argument.text, found, "name a lexicon of stems")
        raise FstlangError(f"this grammar has no lexicon {argument.text}", argument.span, hint)

    def words(self, *, marked: bool = False) -> Node:
        """Those with exactly one guessed stem. If it is `marked`, the flag after it numbers its key in `analogies`."""
        span, number_of = self._call.span, {entries: str(at) for at, entries in enumerate(self.analogies)}
        opening = syntax.FlagUse(span, Flag("C", GUESSED_STEM))

        def split(entries: Entries) -> dict[frozenset[str], Node]:
            if entries not in self.analogies:
                return {}
            stems, closing = self._stems(entries), syntax.FlagUse(span, Flag("P", GUESSED_STEM, number_of[entries]))
            return {_GUESSED: CONCAT(span, opening, stems, closing) if marked else stems}

        guessed = Partition(split, adds=True).of(self._grammar).get(_GUESSED)
        words = guessed and self._without_copies(guessed, {})
        if words is None:
            raise FstlangError("no word of this grammar can have a guessed stem", span, "it needs the stems one by one")
        return CONCAT(span, words, CROSS(span, Text(span, GUESS_TAG), Text(span, "")))

    @cached_property
    def _counts(self) -> dict[Entries, Counter[Analogy]]:
        counts = {entries: _endings(found.values()) for entries, found in self.analogies.items()}
        least = dict.fromkeys(range(SHORT_ENDING + 1), 0.0)  # the commonest always stay, so that any stem is guessed
        for ending, count in (item for own in counts.values() for item in own.items()):
            if (length := len(ending.letters)) in least:
                least[length] = max(least[length], min(count / 2, self._total * RARE_SHARE))
        return {
            entries: Counter({ending: n for ending, n in own.items() if n > least.get(len(ending.letters), 0)})
            for entries, own in counts.items()
        }

    def _stems(self, entries: Entries) -> Node:
        span, choices = entries.span, []
        endings: dict[tuple[Symbols, Symbols], list[tuple[str, str, float]]] = {}
        for (before, letters, (upper, lower)), count in self._counts[entries].items():
            cost = round(log(self._total / (count - DISCOUNT)), 1)
            row = Separated.join(letters + upper), Separated.join(letters + lower), cost
            endings.setdefault(before, []).append(row)
        for before, rows in endings.items():
            uppers, lowers, costs = map(list, zip(*rows, strict=True))
            listed = Entries(span, uppers, lowers, costs, [entries.lines[0]] * len(rows), Separated())
            tags = CROSS(span, *(syntax.Symbols(span, side) for side in before))
            choices.append(in_a_row(span, [*([tags] if any(before) else []), self._any_letters, listed]))
        return named(self._call.span, "guess", "guess", either(span, choices))

    def _without_copies(self, node: Node, done: dict[Node, Node | None]) -> Node | None:
        """No machine copies a string of any length, so the words that reduplicate a guessed stem are left out."""
        if node not in done:
            done[node] = node
            if isinstance(node, Operation) and node.operator.needs_finite and self._is_guessed(node):
                message = f"{node.operator.name} cannot take a guessed stem, so these words are not guessed"
                self._report.warn(message, node.span, "list their stems", "not guessed")
                done[node] = None
            elif isinstance(node, Name | Operation) and (parts := carriers(node)):
                kept = [self._without_copies(part, done) for part in parts]
                left = [part for part in kept if part]
                if not left or (None in kept and not syntax.applies(node, UNION)):
                    done[node] = None
                elif isinstance(node, Name):
                    done[node] = with_body(node, left[0])
                elif kept != list(parts):
                    done[node] = node.operator(node.span, *left, *node.operands[len(parts) :])
        return done[node]

    def _is_guessed(self, node: Node) -> bool:
        return self._any_letters in reachable([node], carriers)


def _rows_in_origin(entries: Entries) -> Sequence[int]:
    return entries.rows if entries.origin else range(len(entries.uppers))
