"""Measuring a speller."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from fstlang.base.diagnostics import FstlangError, placed
from fstlang.base.files import Files
from fstlang.models.evaluating import TOKENIZED, EvaluationOption, Evaluator
from fstlang.models.results import Tables, named_figures
from fstlang.models.speller.candidates import folded, is_spelt
from fstlang.models.speller.mistake_table import Misspelling, read_misspellings
from fstlang.models.speller.speller import Speller

LISTED = 5


def accuracy(speller: Speller, misspellings: Sequence[Misspelling]) -> dict[str, float]:
    """In percent, whatever the case. A misspelling that the speller takes for a word counts as a miss."""
    first = listed = unnoticed = unknown = 0
    for typed, corrections, _ in misspellings:
        wanted, found = set(map(folded, corrections)), list(map(folded, speller.suggest(typed, LISTED)))
        first += not wanted.isdisjoint(found[:1])
        listed += not wanted.isdisjoint(found)
        unnoticed += speller.is_word(typed)
        unknown += not any(speller.is_word(word) or speller.is_word(word.upper()) for word in corrections)
    shares = {
        "first": first,
        f"in the first {LISTED}": listed,
        "taken for words": unnoticed,
        "correction unknown": unknown,
    }
    return {"misspellings": len(misspellings), **{f"% {k}": 100 * n / len(misspellings) for k, n in shares.items()}}


def false_alarms(speller: Speller, texts: Iterable[str], *, tokenized: bool = False) -> dict[str, float]:
    """For text without mistakes: how many of its words are flagged, and how many changed."""
    words = flagged = changed = 0
    for text in texts:
        words += sum(map(is_spelt, (text if tokenized else speller.tokenizer.lines(text)).split()))
        flagged += len(speller.non_words(text, tokenized=tokenized))
        changed += len(speller.corrections(text, tokenized=tokenized))
    if not words:
        raise FstlangError("this text has no words", hint="give text without mistakes")
    return {"words": words, "% flagged": 100 * flagged / words, "% changed": 100 * changed / words}


def _evaluate(speller: Speller, data: Sequence[Path], files: Files, clean: bool, tokenized: bool) -> Tables:
    with placed(str(data[0])):
        if clean:
            lines = (line for path in data for line in files.read(path).text.split("\n"))
            return named_figures(false_alarms(speller, lines, tokenized=tokenized))
        return named_figures(accuracy(speller, [row for path in data for row in read_misspellings(files.read(path))]))


EVALUATOR = Evaluator(
    _evaluate,
    "DATA is a table of misspellings and their corrections. Gives how often the suggestions are right.",
    [EvaluationOption("--clean", "DATA is text without mistakes; count the false alarms."), TOKENIZED],
)
