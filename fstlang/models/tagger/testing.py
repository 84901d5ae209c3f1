"""What the lines of a test block mean for taggers and chunkers. Their sentences are split at spaces."""

from fstlang.base.diagnostics import FstlangError
from fstlang.language.syntax import Assertion
from fstlang.models.chunker.chunker import NEEDS_TAGS, Chunked, Chunker
from fstlang.models.tagger.spans import bracketed
from fstlang.models.tagger.tagged_files import slashed_sentence
from fstlang.models.tagger.tagger import NO_TAG, Tagger


def _sentence(assertion: Assertion, example: str) -> str:
    if assertion.kind not in ("->", "accept", "reject"):
        raise FstlangError("this model is tested with ->, accept and reject", hint=f"as in: {example}")
    return (assertion.uppers or assertion.lowers)[0]


def _tidy(text: str) -> str:
    return " ".join(text.split())


def fault_in_tagger(assertion: Assertion, tagger: Tagger) -> str:
    """The right side is the tags, or word/TAG, or the analyses, or for spans their brackets."""
    words = _sentence(assertion, '"I can book" -> "PRP MD VB"').split()
    readings = tagger.analyse(words)
    tags = [reading.tag for reading in readings]
    forms = [
        " ".join(f"{word}/{tag}" for word, tag in zip(words, tags, strict=True)),
        " ".join(tags),
        " ".join(reading.analysis or reading.tag for reading in readings),
        *([bracketed(words, tagger.chunks(words))] if tagger.marks_spans else []),
    ]
    if assertion.kind == "->":
        holds = all(_tidy(expected) in forms for expected in assertion.lowers)
    else:
        holds = (NO_TAG not in tags) == (assertion.kind == "accept")
    return "" if holds else f"the tags are {forms[0]}"


def chunked_line(chunker: Chunker, line: str, *, is_split: bool = True) -> Chunked:
    """The line is word/TAG if the chunker cannot do without, or if every word is so written."""
    if chunker.needs_tags or all("/" in word[1:-1] for word in line.split()):
        words, tags, _ = slashed_sentence(line, None, hint=NEEDS_TAGS)
        return chunker.chunk(list(zip(words, tags, strict=True)))
    return chunker.chunk(line.split() if is_split else line)


def fault_in_chunker(assertion: Assertion, chunker: Chunker) -> str:
    """The right side is the sentence with its brackets, or its BIO labels, or all of its relations."""
    found = chunked_line(chunker, _sentence(assertion, '"the/DT cat/NN sat/VBD" -> "[NP the cat] sat"'))
    if assertion.kind == "->":
        expected = set(map(_tidy, assertion.lowers))
        holds = expected - {str(found), " ".join(found.labels)} in (set(), set(found.statements))
    else:
        holds = bool(found.relations if chunker.relations else found.chunks) == (assertion.kind == "accept")
    return "" if holds else "; ".join([f"the chunks are {found}", *found.statements])
