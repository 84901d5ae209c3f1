"""What the lines of a test block mean for taggers. Their sentences are split at spaces."""

from fstlang.base.diagnostics import FstlangError
from fstlang.language.syntax import Assertion
from fstlang.models.tagger.tagger import Tagger
from fstlang.text.spans import NO_TAG, bracketed


def tested_sentence(assertion: Assertion, example: str) -> str:
    if assertion.kind not in ("->", "accept", "reject"):
        raise FstlangError("this model is tested with ->, accept and reject", hint=f"as in: {example}")
    return (assertion.uppers or assertion.lowers)[0]


def fault_in_tagger(assertion: Assertion, tagger: Tagger) -> str:
    """The right side is the tags, or word/TAG, or the analyses, or for spans their brackets."""
    words = tested_sentence(assertion, '"I can book" -> "PRP MD VB"').split()
    readings = tagger.analyse(words)
    tags = [reading.tag for reading in readings]
    forms = [
        " ".join(f"{word}/{tag}" for word, tag in zip(words, tags, strict=True)),
        " ".join(tags),
        " ".join(reading.analysis or reading.tag for reading in readings),
        *([bracketed(words, tagger.chunks(words))] if tagger.marks_spans else []),
    ]
    if assertion.kind == "->":
        holds = all(" ".join(expected.split()) in forms for expected in assertion.lowers)
    else:
        holds = (NO_TAG not in tags) == (assertion.kind == "accept")
    return "" if holds else f"the tags are {forms[0]}"
