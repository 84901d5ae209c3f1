"""A guesser: a grammar with any stem in place of the listed ones, by analogy with those that end alike (Lindén 2009).

A guessed stem is any letters, and then the last few of a listed stem with whatever that entry changes at its end. Its
cost is -ln of the letters' frequencies and of the share of the entries that end so and stand in that place of the
grammar. A longer ending explains more letters, and so wins where there is one. Time is linear in the entries.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from math import log
from typing import NamedTuple

from fstlang.base.diagnostics import FstlangError, Report, did_you_mean
from fstlang.base.symbols import GAP, Inventory, Separated, is_tag
from fstlang.fst.explore import reachable
from fstlang.language import syntax
from fstlang.language.morphology.partition import Partition, carriers, lexicons_in
from fstlang.language.operators import CONCAT, CROSS, GUESS_TAG, UNION
from fstlang.language.rewriting import either, in_a_row, named, with_body
from fstlang.language.syntax import Definition, Entries, Name, Node, Operation, Text

LONGEST_ENDING = 4  # letters; each more is another layer of states
DISCOUNT = 0.5  # taken from each count, so that one odd entry weighs little (Ney, Essen and Kneser 1994)
COST_OF_BACKING_OFF = 1.0  # for each letter by which an ending is shorter than the longest

Symbols = tuple[str, ...]
_GUESSED = frozenset(["guessed"])


class _Analogy(NamedTuple):
    """An entry as what stands before its letters, the letters that both sides share, and what follows."""

    before: tuple[Symbols, Symbols]
    letters: Symbols
    after: tuple[Symbols, Symbols]


def _analogies(entries: Entries, rows: Sequence[int], inventory: Inventory) -> Iterator[_Analogy]:
    split = (entries.inventory or inventory).split
    for row in rows:
        upper = tuple(symbol for symbol in split(entries.uppers[row]) if symbol != GAP)
        lower = tuple(symbol for symbol in split(entries.lowers[row]) if symbol != GAP) if entries.lowers else upper
        starts = [next((at for at, symbol in enumerate(side) if not is_tag(symbol)), 0) for side in (upper, lower)]
        pairs = zip(upper[starts[0] :], lower[starts[1] :], strict=False)
        shared = tuple(up for up, _ in takewhile(lambda pair: pair[0] == pair[1] and not is_tag(pair[0]), pairs))
        if any(map(str.isalpha, "".join(shared))):
            before, ends = (upper[: starts[0]], lower[: starts[1]]), [start + len(shared) for start in starts]
            yield _Analogy(before, shared, (upper[ends[0] :], lower[ends[1] :]))


class Guesser:
    def __init__(self, call: syntax.Call, inventory: Inventory, report: Report) -> None:
        self._call, self._grammar, self._report = call, call.operands[0], report
        wanted: dict[Entries, set[int]] = {}
        for entries in (entries for lexicon in call.operands[1:] for entries in self._lexicons(lexicon)):
            wanted.setdefault(entries.origin or entries, set()).update(_rows_in_origin(entries))
        self.analogies: dict[Entries, list[_Analogy]] = {}
        used: dict[tuple[Entries, int], _Analogy | None] = {}
        for entries in lexicons_in(self._grammar):
            lexicon = entries.origin or entries
            rows = [row for row in _rows_in_origin(entries) if row in wanted.get(lexicon, ())]
            for row in rows:
                if (lexicon, row) not in used:
                    used[lexicon, row] = next(_analogies(lexicon, [row], inventory), None)
            if found := [analogy for row in rows if (analogy := used[lexicon, row])]:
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

    def words(self, marks: dict[Entries, Node] | None = None) -> Node:
        """Those with exactly one guessed stem. `marks` go before the stems that are guessed from those entries."""
        span = self._call.span

        def split(entries: Entries) -> dict[frozenset[str], Node]:
            if entries not in self.analogies:
                return {}
            stems = self._stems(entries)
            return {_GUESSED: CONCAT(span, marks[entries], stems) if marks else stems}

        guessed = Partition(split, adds=True).of(self._grammar).get(_GUESSED)
        words = guessed and self._without_copies(guessed, {})
        if words is None:
            raise FstlangError("no word of this grammar can have a guessed stem", span, "it needs the stems one by one")
        return CONCAT(span, words, CROSS(span, Text(span, GUESS_TAG), Text(span, "")))

    def _stems(self, entries: Entries) -> Node:
        span, choices = entries.span, []
        counts = Counter(
            (before, letters[len(letters) - length :], after)
            for before, letters, after in self.analogies[entries]
            for length in range(min(LONGEST_ENDING + 1, len(letters)))
        )
        endings: dict[tuple[Symbols, Symbols], list[tuple[str, str, float]]] = {}
        for (before, letters, (upper, lower)), count in counts.items():
            cost = log(self._total / (count - DISCOUNT)) + COST_OF_BACKING_OFF * (LONGEST_ENDING - len(letters))
            row = Separated.join(letters + upper), Separated.join(letters + lower), round(cost, 1)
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
