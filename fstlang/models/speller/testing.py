"""The lines of a test block, for a speller."""

from fstlang.base.diagnostics import FstlangError
from fstlang.language.syntax import Assertion
from fstlang.models.speller.limits import MAX_SUGGESTIONS
from fstlang.models.speller.speller import Speller


def fault_in_speller(assertion: Assertion, speller: Speller) -> str:
    if assertion.kind in ("accept", "reject"):
        text = assertion.lowers[0]
        is_right = speller.is_word(text) if speller.is_lone_word(text) else speller.correct(text) == text
        if is_right == (assertion.kind == "accept"):
            return ""
        return f"{text} is taken to be right" if is_right else f"{text} is taken for {speller.correct(text)}"
    if assertion.kind != "->":
        hint = "write a mistake and its corrections, best first: teh -> the; or accept or reject a word or a text"
        raise FstlangError(f"a speller is not tested with {assertion.kind}", hint=hint)
    typed, wanted = assertion.uppers[0], assertion.lowers
    best = min(len(wanted), MAX_SUGGESTIONS)
    found = speller.suggest(typed, best) if speller.is_lone_word(typed) else [speller.correct(typed)]
    return "" if tuple(found) == wanted else f"{typed} gives {', '.join(found) or 'nothing'}"
