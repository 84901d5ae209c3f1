"""What the lines of a test block mean for chunkers."""

from fstlang.language.syntax import Assertion
from fstlang.models.chunker.chunker import NEEDS_TAGS, Chunked, Chunker
from fstlang.models.tagger.tagged_files import slashed_sentence
from fstlang.models.tagger.testing import tested_sentence


def chunked_line(chunker: Chunker, line: str, *, is_split: bool = True) -> Chunked:
    """The line is word/TAG if the chunker cannot do without, or if every word is so written."""
    if chunker.needs_tags or all("/" in word[1:-1] for word in line.split()):
        words, tags, _ = slashed_sentence(line, None, hint=NEEDS_TAGS)
        return chunker.chunk(list(zip(words, tags, strict=True)))
    return chunker.chunk(line.split() if is_split else line)


def fault_in_chunker(assertion: Assertion, chunker: Chunker) -> str:
    """The right side is the sentence with its brackets, or its BIO labels, or all of its relations."""
    found = chunked_line(chunker, tested_sentence(assertion, '"the/DT cat/NN sat/VBD" -> "[NP the cat] sat"'))
    if assertion.kind == "->":
        expected = {" ".join(text.split()) for text in assertion.lowers}
        holds = expected - {str(found), " ".join(found.labels)} in (set(), set(found.statements))
    else:
        holds = bool(found.relations if chunker.relations else found.chunks) == (assertion.kind == "accept")
    return "" if holds else "; ".join([f"the chunks are {found}", *found.statements])
