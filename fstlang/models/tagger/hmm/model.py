"""Hidden Markov models (Rabiner 1989), and Markov chains, in which each state emits its own name.

A round of Baum-Welch is one forward-backward pass over the sentences, none of which may have probability zero.
For N words and T tags it takes O(N T^2) time. Unknown words are guessed from their suffixes, as in TnT (Brants 2000).
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from fstlang.base.diagnostics import FstlangError, shortened
from fstlang.base.model import Facts, Record, stored_texts
from fstlang.base.progress import announce
from fstlang.fst.table import ArcTable
from fstlang.models.tagger.decoding import DecodingTagger, Potentials
from fstlang.models.tagger.profile import Profile
from fstlang.models.tagger.sparse import EDGE, Floats, Integers, Sparse, logarithm, transition_matrix
from fstlang.models.tagger.tagger import composed, many_sentences
from fstlang.text.analysis import Morphology
from fstlang.text.attributes import spelling
from fstlang.text.units import Words

Table = Mapping[str, Mapping[str, float]]

TOLERANCE = 1.01e-4  # of the sum of a row; 0.3333 three times will do
LONGEST_SUFFIX = 5
ANY_WORD = ""
_SUFFIX_STARTS = tuple(range(-1, -LONGEST_SUFFIX - 1, -1))


class Guesser(NamedTuple):
    classes: tuple[str, ...]
    usual_tags: dict[str, str]  # of the known words, in the vocabulary's order


def classes_of(word: str, usual_tags: Mapping[str, str], morphology: Morphology | None) -> list[str]:
    """Ever narrower classes: any word; its kind of spelling; its analyses, one by one; then its suffixes.

    If the word is known in another case, the tag that it usually has there says more than a suffix does.
    """
    kind, lowered = spelling(word), word.lower()
    wide = [ANY_WORD, kind]
    for tag in sorted({reading.tag for reading in morphology.readings(word)}) if morphology else ():
        wide.append(kind := f"{kind} {tag}")
    other = lowered if lowered != word and lowered in usual_tags else word.capitalize()
    if other != word and other in usual_tags:
        return [*wide, f"{kind} as {usual_tags[other]}"]
    return wide + [f"{kind} -{lowered[start:]}" for start in _SUFFIX_STARTS[: len(lowered)]]


class HiddenMarkovModel(DecodingTagger):
    """A tagger by `hmm` or `markov`."""

    is_closed = True

    def __init__(self, profile: Profile, scores: Potentials, guesser: Guesser, symbols: tuple[str, ...] = ()) -> None:
        super().__init__(profile, scores)
        self.guesser = guesser
        self.symbols = symbols  # those that its source declares, which its transducer must keep whole
        # The emissions have a row for each known word, then for each class of unknown words, then an empty one.
        self._word_rows = {word: row for row, word in enumerate(profile.vocabulary)}
        self._class_rows = {name: row for row, name in enumerate(guesser.classes, len(profile.vocabulary))}

    @classmethod
    def from_tables(
        cls, profile: Profile, transitions: Table, emissions: Table, symbols: tuple[str, ...] = ()
    ) -> HiddenMarkovModel:
        """If no state leads to the end, a sequence may stop anywhere."""
        number_of = {tag: number for number, tag in enumerate(profile.tags)}
        steps = transition_matrix(profile.tags, transitions)
        if not steps[:, -1].any():
            steps[:, -1] = 1
        emitted = dict.fromkeys(word for row in emissions.values() for word in row)
        words = tuple(word for word in emitted if word != ANY_WORD)
        row_of = {word: row for row, word in enumerate((*words, ANY_WORD))}
        cells = [(row_of[word], number_of[tag], p) for tag, row in emissions.items() for word, p in row.items()]
        guesser = Guesser((ANY_WORD,) if ANY_WORD in emitted else (), {})
        rows, tags, probabilities = zip(*cells, strict=True)
        table = Sparse.of(len(emitted) + 1, rows, tags, logarithm(probabilities))
        return cls(replace(profile, vocabulary=words), Potentials(table, logarithm(steps)), guesser, symbols)

    @property
    def order(self) -> int:
        """2 for bigrams of tags, 3 for trigrams."""
        return 3 if self.scores.contexts else 2

    @property
    def has_end(self) -> bool:
        """Whether the end has transitions of its own. If not, a sequence may stop anywhere."""
        return bool(self.scores.transitions[:, -1].any())

    def rows_of(self, sentences: Sequence[Words]) -> tuple[Integers, Integers]:
        words = list(chain.from_iterable(sentences))
        rows = np.fromiter(map(self._word_rows.get, words, repeat(-1)), np.int32, len(words))
        unknown = [words[at] for at in np.flatnonzero(rows < 0).tolist()]
        row_of = {word: self._unknown_row(word) for word in set(unknown)}
        rows[rows < 0] = list(map(row_of.__getitem__, unknown))
        return np.arange(len(rows) + 1, dtype=np.int32), rows

    def _unknown_row(self, word: str) -> int:
        for name in reversed(classes_of(word, self.guesser.usual_tags, self.profile.lemmatizer.morphology)):
            if name in self._class_rows:
                return self._class_rows[name]
        return self.scores.rows.size - 1

    def log_probability(self, sentence: str | Words, *, after: str | None = None) -> float:
        """As `probability`, but as a logarithm to base 10, which cannot underflow."""
        if after is None:
            return self.trellis(sentence).log_total / math.log(10)
        if after not in self.tags:
            hint = f"it has {', '.join(self.tags[:20])}"
            raise FstlangError(f"{self.name} has no state {shortened(after)}", hint=hint)
        transitions = self.scores.transitions.copy()
        transitions[-1] = transitions[self.tags.index(after)]
        contexts = self.scores.contexts
        if contexts:
            numbers = contexts.numbers.copy()
            numbers[-1] = numbers[self.tags.index(after)]
            numbers[-1, -1] = -1
            contexts = contexts._replace(numbers=numbers)
        return self._with(self.scores._replace(transitions=transitions, contexts=contexts)).log_probability(sentence)

    def probability(self, sentence: str | Words, *, after: str | None = None) -> float:
        """By the forward algorithm: summed over all paths from the start, or from the state `after`."""
        return float(10 ** self.log_probability(sentence, after=after))

    def _with(self, scores: Potentials) -> HiddenMarkovModel:
        return HiddenMarkovModel(self.profile, scores, self.guesser, self.symbols)

    def reestimate(self, sentences: Iterable[str | Words], iterations: int = 10, trust: float = 0) -> HiddenMarkovModel:
        """A new model, by Baum-Welch on untagged sentences. This model counts for as much as `trust` words."""
        if iterations < 0 or not 0 <= trust < float("inf"):
            raise ValueError("iterations and trust must be 0 or more")
        if self.scores.contexts:
            raise FstlangError("Baum-Welch works on bigram models", hint="set order = 2")
        listed = [composed(words) for words in many_sentences(sentences) if words]
        prior_steps, prior_emissions = self._counts_of(trust)
        model = self
        for iteration in range(iterations):
            announce(f"Baum-Welch, round {iteration + 1} of {iterations}")
            steps, emissions = model._expected_counts(listed)
            model = model._maximized(steps + prior_steps, emissions + prior_emissions)
        return model

    def _counts_of(self, words: float) -> tuple[Floats, Floats]:
        """What this model expects to see in so many words."""
        steps = np.exp(self.scores.transitions)
        if not self.has_end:
            steps[:, -1] = 0
        visits = steps[-1]
        for _ in range(100):
            visits = (visits + visits @ steps) / 2
        rows = self.scores.rows
        return words * visits[:, None] * steps, words * visits[rows.tags] * np.exp(rows.weights)

    def _expected_counts(self, sentences: list[Words]) -> tuple[Floats, Floats]:
        table = self.scores.rows
        steps, emissions = np.zeros(self.scores.transitions.shape), np.zeros(len(table.tags))
        for number, words in enumerate(sentences, 1):
            trellis = self._trellis(words, steps)
            if trellis.stuck is not None:
                where = f"at `{shortened(words[trellis.stuck])}`" if trellis.stuck < len(words) else "at its end"
                hint = "Baum-Welch cannot raise a probability from zero; give this case a small one"
                raise FstlangError(f"untagged sentence {number} has probability zero {where}", hint=hint)
            # The cells of a word are the tags of its row, in order.
            word = trellis.cell_words[1:-1]
            places = table.offsets[self.rows_of([words])[1]] - trellis.column_ends[:-2]
            np.add.at(emissions, places[word] + np.arange(1, len(word) + 1), trellis.cell_posteriors[1:-1])
        return steps, emissions

    def _maximized(self, steps: Floats, emissions: Floats) -> HiddenMarkovModel:
        """A state that nothing visits keeps what it had."""
        rows, transitions = self.scores.rows, self.scores.transitions.copy()
        learned = slice(None) if self.has_end else slice(-1)
        totals = steps[:, learned].sum(1)
        transitions[totals > 0, learned] = logarithm(steps[totals > 0, learned] / totals[totals > 0, None])
        visits = np.bincount(rows.tags, emissions)[rows.tags]
        weights = logarithm(np.divide(emissions, visits, out=np.exp(rows.weights), where=visits > 0))
        return self._with(self.scores._replace(rows=rows._replace(weights=weights), transitions=transitions))

    @cached_property
    def transitions(self) -> dict[str, dict[str, float]]:
        """The probability of each state after one other. The empty name is the start, and any end."""
        states = (*self.tags, EDGE)
        following = states if self.has_end else self.tags
        return {
            before: {tag: p for tag, p in zip(following, row, strict=False) if p}
            for before, row in zip(states, np.exp(self.scores.transitions).tolist(), strict=True)
        }

    @cached_property
    def emissions(self) -> dict[str, dict[str, float]]:
        """For each state, the probability of each known word. The empty word stands for all the others."""
        table: dict[str, dict[str, float]] = {tag: {} for tag in self.tags}
        rows, words = self.scores.rows, self.profile.vocabulary
        for row, tag, p in zip(rows.rows.tolist(), rows.tags.tolist(), np.exp(rows.weights).tolist(), strict=True):
            if p:
                word, emitted = words[row] if row < len(words) else ANY_WORD, table[self.tags[tag]]
                emitted[word] = emitted.get(word, 0) + p
        return table

    def as_table(self) -> ArcTable:
        from fstlang.models.tagger.hmm.machine import machine_of

        return machine_of(self.scores, self.emissions, self.symbols)

    def facts(self) -> Facts:
        return {**super().facts(), "order": self.order, "classes of unknown words": len(self.guesser.classes)}

    def to_record(self) -> Record:
        number_of = {tag: number for number, tag in enumerate(self.tags)}
        return {
            **self.profile.to_record(),
            "scores": self.scores.to_record(),
            "classes": list(self.guesser.classes),
            "usual": [number_of[tag] for tag in self.guesser.usual_tags.values()],
            "symbols": list(self.symbols),
        }

    @classmethod
    def from_record(cls, name: str, record: Record) -> HiddenMarkovModel:
        profile = Profile.from_record(name, record)
        classes = stored_texts(record["classes"])
        scores = Potentials.from_record(record["scores"], len(profile.vocabulary) + len(classes) + 1, len(profile.tags))
        usual = {word: profile.tags[tag] for word, tag in zip(profile.vocabulary, record["usual"], strict=False)}
        return cls(profile, scores, Guesser(classes, usual), stored_texts(record["symbols"]))
