"""Lookup in rules that are too large as one machine: they are applied to each input, as to a lexicon of one word."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator
from itertools import count

from fstlang.base import limits
from fstlang.base.arguments import several
from fstlang.base.deferred import np
from fstlang.base.diagnostics import MoreResults, noting_more_results, shortened
from fstlang.base.symbols import IDENTITY
from fstlang.fst.algebra.cascade import Cascade, LazyStage
from fstlang.fst.algebra.rational import union_unoptimized, weighted
from fstlang.fst.alphabet import extend_alphabet
from fstlang.fst.atoms import ANYTHING
from fstlang.fst.lookup.lookup import Layout, Lookup, word_too_long
from fstlang.fst.lookup.spellings import Segments, unpadded
from fstlang.fst.table import NOT_FINAL, Arc, ArcTable, Side, new_arcs


class WordByWord(Lookup):
    """Its own `table` only stands in for the rules: it has their alphabet, and a weight if they have any."""

    def __init__(self, rules: Cascade, reads: Side, declared: Iterable[str]) -> None:
        self.rules = rules
        is_weighted = any(isinstance(stage, ArcTable) and stage.is_weighted for stage in rules.stages)
        symbols = {*declared, *(symbol for stage in rules.stages for symbol in stage.alphabet)}
        super().__init__(weighted(extend_alphabet(ANYTHING, sorted(symbols)), is_weighted), reads, unpads=True)

    def texts(self, word: str, best: int | None = None) -> list[str]:
        return [text for text, _ in self.weighted(word, best)]

    def texts_of_many(self, words: Iterable[str], best: int | None = None) -> list[list[str]]:
        return [self.texts(word, best) for word in several(words)]

    def weighted(self, word: str, best: int | None = None) -> list[tuple[str, float]]:
        lookup, best = self._lookup_for(word, best)
        return lookup.weighted(word, best)

    def answer_lines(self, lines: bytes, layout: Layout, best: int | None = None) -> Iterator[bytes]:
        for line in lines.split(b"\n")[:-1]:
            lookup, most = self._lookup_for(line.decode().removesuffix("\r"), best)
            yield from lookup.answer_lines(line + b"\n", layout, most)

    def form_found(self, word: str) -> str:
        with noting_more_results():
            return self._lookup_for(word, 1)[0].form_found(word) if unpadded(word) else word

    def table_for(self, word: str) -> ArcTable:
        return self.rules.applied_to(self._splits(word), self.reads)

    def _splits(self, word: str) -> ArcTable:
        """Every string of symbols as which lookup may read the word."""
        if len(word.encode(errors="surrogatepass")) > limits.MAX_WORD_BYTES:
            raise word_too_long()
        forms = []
        for form in (word, *unpadded(word)):
            steps = Segments(self._spellings).steps_of(form)
            rows: list[list[Arc]] = [[] for _ in range(len(steps) + 1)]
            for step in steps:
                rows[step.source].append((step.label, step.label, step.target, 0))
            forms.append(ArcTable.from_rows(self.table.alphabet, rows, {len(steps): 0}))
        return union_unoptimized(forms)

    def _lookup_for(self, word: str, best: int | None) -> tuple[Lookup, int | None]:
        """A lookup that is right for this one word, and how many results to ask of it."""
        splits = self._splits(word)
        if self.reads == "upper":
            return self._lookup_in(self.rules.applied_to(splits, "upper")), best
        try:
            return self._lookup_in(self.rules.applied_to(splits, "lower", if_small=True)), best
        except limits.LimitError:
            if found := self._with_few_deletions(word, splits, best):
                return found, best or limits.RESULTS_OF_INFINITELY_MANY
        return self._lookup_in(self.rules.applied_to(splits, "lower")), best

    def _with_few_deletions(self, word: str, splits: ArcTable, best: int | None) -> Lookup | None:
        """A deleted symbol may have stood anywhere, so all the analyses of one word may need most of the machine."""
        found, most = None, best or limits.RESULTS_OF_INFINITELY_MANY
        for deletions in count():
            stages = [
                stage.deleting_at_most(deletions) if isinstance(stage, LazyStage) else stage
                for stage in self.rules.stages
            ]
            try:
                lookup = self._lookup_in(Cascade(stages).applied_to(splits, "lower", if_small=True))
            except limits.LimitError:
                break
            if results := len(lookup.texts(word, most)):
                found = lookup, deletions
            if results == best:
                return lookup
            if results == most:
                break
        if found is None:
            return None
        notice = f"{shortened(word)} may have more results; these are the best with no more deletions than {found[1]}"
        warnings.warn(notice, MoreResults, stacklevel=2)
        return found[0]

    def _lookup_in(self, part: ArcTable) -> Lookup:
        """Lookup splits input in another way where a machine is open, so each state gets an open arc to a dead end."""
        openings = new_arcs(np.full(part.states, part.states), IDENTITY)
        opened = part.with_more_arcs(np.arange(part.states), openings, np.concatenate([part.finals, [NOT_FINAL]]))
        lookup = Lookup(opened, self.reads, unpads=True)
        if part.alphabet == self.table.alphabet:
            lookup._spellings = self._spellings
        return lookup
