"""Expected counts of edits, from pairs of a misspelling and its correction, as in Brill and Moore (2000).

This is one E-step, in which a pair's cheapest alignments at unit costs share its weight equally. Only `alignments`
knows how pairs are aligned. A pair takes time in proportion to the product of its lengths.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, islice
from typing import NamedTuple

from fstlang.models.distance.alignment import EditStep, align, letters_of
from fstlang.models.speller.error_model import EDGE, LONGEST_CHANGE, Edit, SubstringEdit
from fstlang.models.speller.limits import MAX_ALIGNMENTS, MAX_LEARNED_DISTANCE

EditContext = tuple[str, str]


class Mistake(NamedTuple):
    typed: str
    intended: str
    weight: float = 1


def alignments(source: str, target: str) -> list[list[EditStep]]:
    """The cheapest, which count as equally likely; none if the two are the same or far apart."""
    table = align(source, target, transpose=1)
    return list(islice(table.all_steps(), MAX_ALIGNMENTS)) if 0 < table.distance <= MAX_LEARNED_DISTANCE else []


class EditCounts:
    def __init__(self) -> None:
        self.edits: defaultdict[Edit, defaultdict[EditContext, float]] = defaultdict(lambda: defaultdict(float))
        self.changes: defaultdict[SubstringEdit, float] = defaultdict(float)
        self.transpositions: defaultdict[SubstringEdit, float] = defaultdict(float)
        # Where each letter, or the gap "", stood in the intended words: the opportunities for an edit.
        self.sites: defaultdict[str, defaultdict[EditContext, float]] = defaultdict(lambda: defaultdict(float))
        self.substrings: defaultdict[str, float] = defaultdict(float)

    def add(self, mistake: Mistake) -> None:
        if not (found := alignments(mistake.intended, mistake.typed)):
            return
        letters, typed = ([EDGE, *letters_of(word), EDGE] for word in (mistake.intended, mistake.typed))
        for at in range(1, len(letters)):
            self.sites[""][letters[at - 1], letters[at]] += mistake.weight
            if at + 1 < len(letters):
                self.sites[letters[at]][letters[at - 1], letters[at + 1]] += mistake.weight
            for end in range(at, min(at + LONGEST_CHANGE + 1, len(letters))):
                self.substrings["".join(letters[at:end])] += mistake.weight
        for steps in found:
            self._add_steps(steps, typed, mistake.weight / len(found))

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
