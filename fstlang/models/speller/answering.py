"""What a speller answers for a word or a text."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fstlang.models.distance.alignment import align
from fstlang.models.speller.candidates import Candidate, Correction, corrected, folded
from fstlang.models.speller.speller import Speller
from fstlang.text.units import Token

SUGGESTED = 5


class Suggestions(NamedTuple):
    text: str
    candidates: list[Candidate]
    is_explained: bool = False

    def edits(self, candidate: Candidate) -> str:
        """As the textbook writes them: what was typed, a bar, and what was meant."""
        typed, meant = folded(self.text.strip()), folded(candidate.word)
        edits = [step for step in align(meant, typed, transpose=1).steps if step.operation != "keep"]
        return " ".join(f"{''.join(step.target) or '∅'}|{''.join(step.source) or '∅'}" for step in edits)


class CorrectedText(NamedTuple):
    text: str
    corrections: list[Correction]
    best: int
    is_explained: bool = False
    why_kept: Sequence[str] = ()

    @property
    def output(self) -> str:
        return corrected(self.text, self.corrections)

    def suggestions(self) -> Iterator[Suggestions]:
        """For each correction the best candidates, and the one that was chosen."""
        for typed, _, _, word, candidates in self.corrections:
            yield Suggestions(typed, [c for at, c in enumerate(candidates) if at < self.best or c.word == word])


class NonWords(NamedTuple):
    text: str
    line: int
    tokens: list[Token]


def correction_of(
    speller: Speller, text: str, best: int = SUGGESTED, *, tokenized: bool = False, is_explained: bool = False
) -> Suggestions | CorrectedText:
    if speller.is_lone_word(text.strip()):
        return Suggestions(text, speller.answers(text.strip(), best), is_explained)
    reasons = speller.why_kept(text, tokenized=tokenized) if is_explained else []
    return CorrectedText(text, speller.corrections(text, tokenized=tokenized), best, is_explained, reasons)
