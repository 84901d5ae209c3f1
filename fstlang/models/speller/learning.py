"""Estimating an error model from expected counts of edits, by iterative proportional fitting.

Each factor is an edit's count over the count that the model so far expects. Both get the same pseudocount, so that with
little evidence the default model stands.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from heapq import nlargest
from math import exp, log

from fstlang.models.distance.alignment import letters_of
from fstlang.models.speller.edit_counts import EditContext, EditCounts, Mistake
from fstlang.models.speller.error_model import ANY, EDGE, OPERATIONS, Edit, ErrorModel, SubstringEdit, default_errors

PSEUDOCOUNT, CONTEXT_PSEUDOCOUNT = 1.0, 4.0  # for an edit, and for an edit in one context
CHANGE_DISCOUNT, CHANGE_OPPORTUNITIES = 0.5, 20  # taken from a substring edit's count, and added to its denominator
MOST_CHANGES = 60  # the rest gain nothing, and slow the search
NEGLIGIBLE = 0.05
# Whether each side of the context is told apart. The factors depend on each other, so they are fitted in turn.
_STAGES = [(False, False), (True, False), (False, True)] * 3 + [(True, True)]


def _position(context: EditContext) -> int:
    return 1 if context[0] == EDGE else 2 if context[1] == EDGE else 0


def _adjustment(seen: float, expected: float, pseudocount: float = PSEUDOCOUNT) -> float:
    return -log((seen + pseudocount) / (expected + pseudocount))


class _Estimator:
    def __init__(self, counts: EditCounts, letters: Collection[str]) -> None:
        self.counts, self.start = counts, default_errors(letters)
        self.defaults = dict(self.start.defaults)
        self.adjustments = defaultdict(float, self.start.adjustments)

    def fit_defaults(self, letters: int) -> None:
        """Each operation's base cost, from counts with the default model's adjustments taken out."""
        for name in OPERATIONS[:3]:
            seen, sites = [0.0] * 3, [0.0] * 3
            for edit, contexts in self.counts.edits.items():
                for context, weight in contexts.items() if edit.operation == name else ():
                    seen[_position(context)] += weight * exp(self._adjusted(edit, context))
            for letter, contexts in self.counts.sites.items():
                for context, weight in contexts.items() if (not letter) == (name == "insert") else ():
                    sites[_position(context)] += weight * (1 if name == "delete" else letters)
            self.defaults[name] = tuple(
                cost + _adjustment(found, opportunities * exp(-cost))
                for cost, found, opportunities in zip(self.defaults[name], seen, sites, strict=True)
            )

    def _adjusted(self, edit: Edit, context: EditContext) -> float:
        keys = edit, Edit(edit.typed, edit.intended, context[0]), Edit(edit.typed, edit.intended, ANY, context[1])
        return sum(self.adjustments.get(key, 0.0) for key in keys)

    def fit_edit(self, edit: Edit) -> None:
        seen: dict[EditContext, float] = self.counts.edits.get(edit, {})
        costs = self.defaults[edit.operation]
        expected = {
            context: weight * exp(-costs[_position(context)] - self._adjusted(edit, context))
            for context, weight in self.counts.sites.get(edit.intended, {}).items()
        }
        learned: defaultdict[EditContext, float] = defaultdict(float)
        for keeps_left, keeps_right in _STAGES if seen else _STAGES[:1]:
            key_of = {c: (c[0] if keeps_left else ANY, c[1] if keeps_right else ANY) for c in (*expected, *seen)}
            totals: defaultdict[EditContext, list[float]] = defaultdict(lambda: [0.0, 0.0])
            for side, weights in enumerate((seen, expected)):
                for context, weight in weights.items():
                    totals[key_of[context]][side] += weight
            scales, pseudocount = {}, CONTEXT_PSEUDOCOUNT if keeps_left or keeps_right else PSEUDOCOUNT
            for key, (found, wanted) in totals.items():
                before = learned[key]
                learned[key] = _adjustment(found, wanted * exp(before), pseudocount)
                scales[key] = exp(before - learned[key])
            expected = {context: weight * scales[key_of[context]] for context, weight in expected.items()}
        for context, cost in learned.items():
            if abs(cost) > NEGLIGIBLE:
                self.adjustments[Edit(edit.typed, edit.intended, *context)] += cost

    def changes(self) -> Iterator[tuple[SubstringEdit, float]]:
        counts = self.counts
        for change, cost in self.start.changes.items():
            seen = counts.changes.get(change, 0) + counts.transpositions.get(change, 0)
            yield change, cost + _adjustment(seen, counts.substrings[change.intended] * exp(-cost))
        for change, seen in nlargest(MOST_CHANGES, sorted(counts.changes.items()), key=lambda item: item[1]):
            if seen > CHANGE_DISCOUNT and change not in self.start.changes:
                opportunities = counts.substrings[change.intended] + CHANGE_OPPORTUNITIES
                yield change, -log((seen - CHANGE_DISCOUNT) / opportunities)
        cost = self.defaults["transpose"][0]
        for pair, opportunities in counts.substrings.items():
            letters = letters_of(pair)
            swap = SubstringEdit("".join(letters[::-1]), pair)
            learned = _adjustment(counts.transpositions.get(swap, 0), opportunities * exp(-cost))
            if len(set(letters)) == len(letters) == 2 and swap not in self.start.changes and abs(learned) > NEGLIGIBLE:
                yield swap, cost + learned


def learned_errors(mistakes: Iterable[Mistake], letters: Collection[str]) -> ErrorModel | None:
    """Probabilities within a mistyped word; or None if no pair is near enough to learn from."""
    counts = EditCounts()
    for mistake in mistakes:
        counts.add(mistake)
    if not counts.sites:
        return None
    estimator = _Estimator(counts, {*letters, *(edit.typed for edit in counts.edits)} - {""})
    estimator.fit_defaults(min(len(counts.sites), 40))
    for edit in sorted({*counts.edits, *(Edit(*edit[:2]) for edit in estimator.start.adjustments)}):
        estimator.fit_edit(edit)
    return ErrorModel("learned", estimator.defaults, dict(estimator.adjustments), dict(estimator.changes()))
