"""The classes by which an HMM guesses at words that it has not seen."""

from collections.abc import Mapping
from typing import NamedTuple

from fstlang.text.analysis import Morphology
from fstlang.text.attributes import spelling

LONGEST_SUFFIX = 5
ANY_WORD = ""
_SUFFIX_STARTS = tuple(range(-1, -LONGEST_SUFFIX - 1, -1))


class Guesser(NamedTuple):
    classes: tuple[str, ...]
    usual_tags: dict[str, str]  # of the known words, in the vocabulary's order


def classes_of(word: str, usual_tags: Mapping[str, str], morphology: Morphology | None) -> list[str]:
    """Ever narrower classes: any word; its kind of spelling; its analyses, one by one; then its suffixes.

    If the word is known in another case, the tag that it usually has there says more than a suffix does.
    """
    kind, lowered = spelling(word), word.lower()
    wide = [ANY_WORD, kind]
    for tag in sorted({reading.tag for reading in morphology.readings(word)}) if morphology else ():
        wide.append(kind := f"{kind} {tag}")
    other = lowered if lowered != word and lowered in usual_tags else word.capitalize()
    if other != word and other in usual_tags:
        return [*wide, f"{kind} as {usual_tags[other]}"]
    return wide + [f"{kind} -{lowered[start:]}" for start in _SUFFIX_STARTS[: len(lowered)]]
