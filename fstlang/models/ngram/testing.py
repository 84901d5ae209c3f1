"""The lines of a test block, for an n-gram model."""

from math import inf

from fstlang.base.diagnostics import FstlangError
from fstlang.language.syntax import Assertion
from fstlang.models.ngram.model import NgramModel


def fault_in_ngram(assertion: Assertion, model: NgramModel) -> str:
    if assertion.kind in ("accept", "reject"):
        score = model.score(assertion.lowers[0])
        return "" if (score > -inf) == (assertion.kind == "accept") else f"its probability is {10**score:.6g}"
    if assertion.kind != "->":
        hint = 'write a beginning and its likeliest next words, "I like" -> college; or accept or reject a sentence'
        raise FstlangError(f"an n-gram model is not tested with {assertion.kind}", hint=hint)
    found = tuple(word for word, _ in model.predict(assertion.uppers[0], len(assertion.lowers)))
    return "" if found == assertion.lowers else f"the likeliest next words are {', '.join(found) or 'none'}"
