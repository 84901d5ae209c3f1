"""Taggers that add up the weights of features: naive Bayes, maximum entropy, the linear SVM, the MEMM (McCallum,
Freitag and Pereira 2000) and the linear-chain CRF (Lafferty, McCallum and Pereira 2001).
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from fstlang.base.model import Facts, Record
from fstlang.models.tagger.decoding import NO_BEAM, DecodingTagger, Potentials, Trigrams
from fstlang.models.tagger.linear.features import Features
from fstlang.models.tagger.profile import Profile
from fstlang.models.tagger.sparse import Floats, Integers, Sparse
from fstlang.text.spans import in_bio, marks_spans, valid_steps
from fstlang.text.units import Words

# The score for ending a sentence inside a span. It is finite, since greedy decoding cannot look ahead.
UNFINISHED_SPAN = -50
# With two previous tags an exact search is cubic in the tags, so paths about 20,000 times less likely are dropped.
PAIR_BEAM = 10.0


class LinearTagger(DecodingTagger):
    """The scores have a row for each feature."""

    def __init__(self, profile: Profile, scores: Potentials, features: Features) -> None:
        super().__init__(profile, scores)
        self.features = features

    @classmethod
    def of(
        cls,
        profile: Profile,
        features: Features,
        weights: Sparse,
        transitions: Floats,
        *,
        greedy: bool,
        after_pairs: Sparse | None = None,
    ) -> LinearTagger:
        """`after_pairs` has a row for each two tags, in the order of the cells of `transitions`."""
        if marks_spans(profile.tags):
            forbidden = np.full(transitions.shape, -np.inf)
            forbidden[:, -1] = UNFINISHED_SPAN
            transitions, beam = np.where(valid_steps(profile.tags), transitions, forbidden), NO_BEAM
        else:
            # No path can gain more than this on another in one step, so dropping those further behind is exact.
            beam = float(np.ptp(transitions)) * (2 if profile.method == "memm" else 1) + 1e-9
        if after_pairs is None:
            return cls(profile, Potentials(weights, transitions, None, beam, greedy), features)
        pairs, rows = np.unique(after_pairs.rows, return_inverse=True)
        numbers = np.full(transitions.shape, -1, np.int32)
        numbers.flat[pairs] = np.arange(len(pairs))
        steps = after_pairs.weights + transitions[after_pairs.rows % len(transitions), after_pairs.tags]
        contexts = Trigrams(numbers, np.zeros(len(pairs)), Sparse.of(len(pairs), rows, after_pairs.tags, steps))
        return cls(profile, Potentials(weights, transitions, contexts, PAIR_BEAM, greedy), features)

    def tag_of(self, state: str) -> str:
        return in_bio(state) if self.marks_spans else state

    def rows_of(self, sentences: Sequence[Words]) -> tuple[Integers, Integers]:
        return self.features.find(sentences)

    def facts(self) -> Facts:
        return {
            **super().facts(),
            "templates": [" & ".join(map(str, template)) for template in self.features.templates],
            **({"order": 3} if self.scores.contexts else {}),
            "features": self.scores.rows.size,
            "weights": len(self.scores.rows.weights),
            "decoding": "greedy" if self.scores.greedy else "viterbi",
        }

    def to_record(self) -> Record:
        return {**self.profile.to_record(), "scores": self.scores.to_record(), "features": self.features.to_record()}

    @classmethod
    def from_record(cls, name: str, record: Record) -> LinearTagger:
        profile = Profile.from_record(name, record)
        features = Features.from_record(record["features"], profile.lemmatizer.morphology)
        return cls(profile, Potentials.from_record(record["scores"], len(features.listed), len(profile.tags)), features)
