"""The entries of a machine as running text holds them: where they stand, and their results in any case."""

import re
import warnings
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Generic, TypeVar

from fstlang.base import limits
from fstlang.base.deferred import np
from fstlang.base.diagnostics import MoreResults
from fstlang.base.symbols import GUESS_TAG, IDENTITY, UNKNOWN
from fstlang.fst.algebra.directions import as_read_from
from fstlang.fst.algebra.flags import eliminate_flags, flags_of
from fstlang.fst.algebra.optimization import backs_off, trim
from fstlang.fst.algebra.rational import without_weights
from fstlang.fst.algebra.relations import project
from fstlang.fst.atoms import one_of
from fstlang.fst.lookup._scanner import TooManyPaths
from fstlang.fst.lookup.lookup import Lookup
from fstlang.fst.lookup.scanner import CaselessLookup
from fstlang.fst.sections import SECTION
from fstlang.fst.table import ArcTable, Side
from fstlang.fst.transducer import Transducer

# An entry that copies letters of either case, as one for addresses does, has twice the results with each capital.
MOST_DOUBLINGS, MANY = 14, 200
_SPACES = re.compile(r"\s\s+")

Kernel = TypeVar("Kernel")
Answer = TypeVar("Answer")


class Entries:
    """An entry is a path that neither guesses nor loops over any letter. Only entries decide where a word ends."""

    def __init__(self, transducer: Transducer, reads: Side = "lower", *, lenient: bool = True) -> None:
        self.transducer, self._lenient = transducer, lenient
        self.reads: Side = reads

    @cached_property
    def _are_none(self) -> bool:
        """Rules that answer word by word list no words, and nor does a transliterator."""
        return self.transducer.is_too_large or backs_off(self.transducer.table)

    @cached_property
    def are_all(self) -> bool:
        """Whether the machine has no other paths."""
        machine = self.transducer
        return not (self._are_none or machine.table.is_open or GUESS_TAG in machine.table.label_of)

    def _lookup_in(self, table: ArcTable) -> CaselessLookup:
        return CaselessLookup(table, self.reads, self.transducer.word_letters, lenient=self._lenient)

    @cached_property
    def lookup(self) -> CaselessLookup:
        if self._are_none:
            return self._lookup_in(one_of([]))
        table = self.transducer.table
        if not self.are_all:
            is_free_text = np.zeros(table.states, bool)
            is_free_text[table.targets[np.isin(table.side(self.reads), (IDENTITY, UNKNOWN))]] = True
            is_guess = table.side("upper") == table.label_of.get(GUESS_TAG, -1)
            table = trim(table.only_arcs(~(is_free_text[table.targets] | is_guess)))
        return self._lookup_in(table)

    @property
    def exact(self) -> Lookup:
        return self.transducer.parser if self.reads == "lower" else self.transducer.generator

    @cached_property
    def _of_all_paths(self) -> CaselessLookup:
        return self._lookup_in(self.transducer.table)

    def weighted(self, word: str, best: int | None = None) -> list[tuple[str, float]]:
        """An entry in another case beats a guess. Other paths are read in another case only if nothing else fits."""
        word = _SPACES.sub(" ", word) if self._lenient else word
        is_doubled = sum(map(str.isupper, word)) > MOST_DOUBLINGS and len(self.lookup.texts(word, MANY)) == MANY
        if is_doubled and (exact := self.exact.weighted(word, best)):
            return exact
        listed = self.lookup.weighted(word, best)
        if self.are_all:
            return listed
        exact = self.exact.weighted(word, best)
        texts = {text for text, _ in exact}
        if others := [result for result in listed if result[0] not in texts]:
            sure = [result for result in exact if not result[0].endswith(GUESS_TAG)]
            return sorted(sure + others, key=lambda result: result[1])[:best]
        return exact or ([] if self._are_none else self._of_all_paths.weighted(word, best))

    def acceptors(self) -> Iterator[CaselessLookup]:
        """Ever simpler machines that read the same entries, and write nothing of use."""
        table = project(without_weights(as_read_from(self.lookup.table, self.reads)), self.reads)
        yield self._lookup_in(table)
        yield self._lookup_in(eliminate_flags(table, {flag.feature for flag in flags_of(table).values()} - {SECTION}))


class Scanning(Generic[Kernel]):
    """Kernels over some entries, one for each caller at work. Where paths are too many, they get a simpler machine.

    `make` is told whether the machine's own paths give all the results.
    """

    def __init__(self, entries: Entries, make: Callable[[CaselessLookup, bool], Kernel]) -> None:
        self._make, self._acceptors = make, entries.acceptors()
        self._machine = entries.lookup, entries.are_all
        self._idle: list[Kernel] = []

    def _take(self) -> Kernel | None:
        try:
            return self._idle.pop()
        except IndexError:
            return None

    def __call__(self, ask: Callable[[Kernel], Answer]) -> Answer:
        while True:
            kernel = self._take() or self._make(*self._machine)
            try:
                answer = ask(kernel)
            except TooManyPaths:
                if (simpler := next(self._acceptors, None)) is None:
                    hint = "choose rules with --tokenizer"
                    raise limits.LimitError("the machine has too many paths to find words with", hint=hint) from None
                self._machine, self._idle = (simpler, False), []
            else:
                self._idle.append(kernel)  # but not one that raised
                return answer


def warn_of_long_match() -> None:
    notice = f"a word may go on past the limit of {limits.MAX_MATCH_BYTES:,} bytes, and was not followed further"
    warnings.warn(notice, MoreResults, stacklevel=2)
