"""Learning an error model from pairs of a misspelling and its correction.

Each factor is the number of times that a slip was seen, over the number that the model so far expects. Both get the
same small amount added, so that with little evidence the default model stands.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from heapq import nlargest
from itertools import groupby, islice
from math import exp, log
from typing import NamedTuple

from fstlang.models.distance.alignment import EditStep, align, letters_of
from fstlang.models.speller.error_model import (
    ANY,
    EDGE,
    LONGEST_CHANGE,
    OPERATIONS,
    Edit,
    ErrorModel,
    SubstringEdit,
    default_errors,
)

MOST_ALIGNMENTS = 8
MOST_EDITS = 4  # a pair that lies further apart is another word, not a slip
EVIDENCE, CONTEXT_EVIDENCE = 1.0, 4.0  # what is added for a slip, and for a slip in one context
CHANGE_DISCOUNT, CHANGE_OPPORTUNITIES = 0.5, 20  # taken from a longer change's count, and added to its chances
MOST_CHANGES = 60  # the rest gain nothing, and slow the search
NEGLIGIBLE = 0.05
# Whether each side of the context is told apart. The factors depend on each other, so they are fitted in turn.
_STAGES = [(False, False), (True, False), (False, True)] * 3 + [(True, True)]

EditContext = tuple[str, str]


class Mistake(NamedTuple):
    typed: str
    intended: str
    weight: float = 1


class _Evidence:
    def __init__(self) -> None:
        self.edits: defaultdict[Edit, defaultdict[EditContext, float]] = defaultdict(lambda: defaultdict(float))
        self.changes: defaultdict[SubstringEdit, float] = defaultdict(float)
        self.transpositions: defaultdict[SubstringEdit, float] = defaultdict(float)
        # Where each letter, or the gap "", stood in the intended words: the chances for a slip.
        self.sites: defaultdict[str, defaultdict[EditContext, float]] = defaultdict(lambda: defaultdict(float))
        self.substrings: defaultdict[str, float] = defaultdict(float)

    def add(self, mistake: Mistake) -> None:
        alignment = align(mistake.intended, mistake.typed, transpose=1)
        if not 0 < alignment.distance <= MOST_EDITS:
            return
        letters = [EDGE, *alignment.source, EDGE]
        for at in range(1, len(letters)):
            self.sites[""][letters[at - 1], letters[at]] += mistake.weight
            if at + 1 < len(letters):
                self.sites[letters[at]][letters[at - 1], letters[at + 1]] += mistake.weight
            for end in range(at, min(at + LONGEST_CHANGE + 1, len(letters))):
                self.substrings["".join(letters[at:end])] += mistake.weight
        alignments = list(islice(alignment.all_steps(), MOST_ALIGNMENTS))
        for steps in alignments:
            self._add_steps(steps, [EDGE, *alignment.target, EDGE], mistake.weight / len(alignments))

    def _add_steps(self, steps: Sequence[EditStep], typed: Sequence[str], weight: float) -> None:
        at = 1
        for operation, source, target in steps:
            if operation == "transpose":
                self.transpositions[SubstringEdit("".join(target), "".join(source))] += weight
            elif operation != "keep":
                self.edits[Edit("".join(target), "".join(source))][typed[at - 1], typed[at + len(target)]] += weight
            at += len(target)
        for is_kept, group in groupby(steps, lambda step: step.operation == "keep"):
            run = list(group)
            written, meant = [x for step in run for x in step.target], [x for step in run for x in step.source]
            if not is_kept and len(run) > 1 and max(len(written), len(meant)) <= LONGEST_CHANGE:
                self.changes[SubstringEdit("".join(written), "".join(meant))] += weight


def _position(context: EditContext) -> int:
    return 1 if context[0] == EDGE else 2 if context[1] == EDGE else 0


def _adjustment(seen: float, expected: float, evidence: float) -> float:
    return -log((seen + evidence) / (expected + evidence))


class _Estimator:
    def __init__(self, evidence: _Evidence, letters: Collection[str]) -> None:
        self.evidence, self.start = evidence, default_errors(letters)
        self.defaults = dict(self.start.defaults)
        self.adjustments = defaultdict(float, self.start.adjustments)

    def fit_defaults(self, letters: int) -> None:
        """From the slips that the default model does not single out, since those are what pays the default alone."""
        for name in OPERATIONS[:3]:
            seen, sites = [0.0] * 3, [0.0] * 3
            for edit, contexts in self.evidence.edits.items():
                for context, weight in contexts.items() if edit.operation == name else ():
                    seen[_position(context)] += weight * exp(self._adjusted(edit, context))
            for letter, contexts in self.evidence.sites.items():
                for context, weight in contexts.items() if (not letter) == (name == "insert") else ():
                    sites[_position(context)] += weight * (1 if name == "delete" else letters)
            self.defaults[name] = tuple(
                cost + _adjustment(found, opportunities * exp(-cost), EVIDENCE)
                for cost, found, opportunities in zip(self.defaults[name], seen, sites, strict=True)
            )

    def _adjusted(self, edit: Edit, context: EditContext) -> float:
        keys = edit, Edit(edit.typed, edit.intended, context[0]), Edit(edit.typed, edit.intended, ANY, context[1])
        return sum(self.adjustments.get(key, 0.0) for key in keys)

    def fit_edit(self, edit: Edit) -> None:
        seen: dict[EditContext, float] = self.evidence.edits.get(edit, {})
        costs = self.defaults[edit.operation]
        expected = {
            context: weight * exp(-costs[_position(context)] - self._adjusted(edit, context))
            for context, weight in self.evidence.sites.get(edit.intended, {}).items()
        }
        learned: defaultdict[EditContext, float] = defaultdict(float)
        for keeps_left, keeps_right in _STAGES if seen else _STAGES[:1]:
            key_of = {c: (c[0] if keeps_left else ANY, c[1] if keeps_right else ANY) for c in (*expected, *seen)}
            totals: defaultdict[EditContext, list[float]] = defaultdict(lambda: [0.0, 0.0])
            for side, weights in enumerate((seen, expected)):
                for context, weight in weights.items():
                    totals[key_of[context]][side] += weight
            scales, evidence = {}, CONTEXT_EVIDENCE if keeps_left or keeps_right else EVIDENCE
            for key, (found, wanted) in totals.items():
                before = learned[key]
                learned[key] = _adjustment(found, wanted * exp(before), evidence)
                scales[key] = exp(before - learned[key])
            expected = {context: weight * scales[key_of[context]] for context, weight in expected.items()}
        for context, cost in learned.items():
            if abs(cost) > NEGLIGIBLE:
                self.adjustments[Edit(edit.typed, edit.intended, *context)] += cost

    def changes(self) -> Iterator[tuple[SubstringEdit, float]]:
        evidence = self.evidence
        for change, cost in self.start.changes.items():
            seen = evidence.changes.get(change, 0) + evidence.transpositions.get(change, 0)
            yield change, cost + _adjustment(seen, evidence.substrings[change.intended] * exp(-cost), EVIDENCE)
        for change, seen in nlargest(MOST_CHANGES, sorted(evidence.changes.items()), key=lambda item: item[1]):
            if seen > CHANGE_DISCOUNT and change not in self.start.changes:
                yield (
                    change,
                    -log((seen - CHANGE_DISCOUNT) / (evidence.substrings[change.intended] + CHANGE_OPPORTUNITIES)),
                )
        cost = self.defaults["transpose"][0]
        for pair, opportunities in evidence.substrings.items():
            letters = letters_of(pair)
            swap = SubstringEdit("".join(letters[::-1]), pair)
            learned = _adjustment(evidence.transpositions.get(swap, 0), opportunities * exp(-cost), EVIDENCE)
            if len(set(letters)) == len(letters) == 2 and swap not in self.start.changes and abs(learned) > NEGLIGIBLE:
                yield swap, cost + learned


def learned_errors(mistakes: Iterable[Mistake], letters: Collection[str]) -> ErrorModel | None:
    """Chances within a mistyped word; or None if no pair is a slip."""
    evidence = _Evidence()
    for mistake in mistakes:
        evidence.add(mistake)
    if not evidence.sites:
        return None
    estimator = _Estimator(evidence, {*letters, *(edit.typed for edit in evidence.edits)} - {""})
    estimator.fit_defaults(min(len(evidence.sites), 40))
    for edit in sorted({*evidence.edits, *(Edit(*edit[:2]) for edit in estimator.start.adjustments)}):
        estimator.fit_edit(edit)
    return ErrorModel("learned", estimator.defaults, dict(estimator.adjustments), dict(estimator.changes()))
