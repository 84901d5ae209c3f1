"""Signatures of unknown words: their case, marks and ending, from which a treebank grammar guesses their tags."""

from collections.abc import Container

ANY_SIGNATURE = "any"
LONGEST_ENDING = 3


def signatures_of(word: str, listed: Container[str], *, is_first: bool) -> list[str]:
    """Ever finer descriptions of a word, such as: any; lower; lower -g; lower -ng; lower -ing."""
    if not any(c.isalpha() for c in word):
        case = "number" if any(c.isdigit() for c in word) else "symbol"
    elif word.isupper():
        case = "upper"
    elif word[0].isupper():
        case = "first" if is_first else "capital"
    else:
        case = "lower"
    marks = {
        "digit": case != "number" and any(c.isdigit() for c in word),
        "hyphen": "-" in word,
        "listed": word != word.lower() and word.lower() in listed,
    }
    outline = " ".join([case, *(mark for mark, holds in marks.items() if holds)])
    endings = (word[-size:].lower() for size in range(1, min(LONGEST_ENDING, len(word) - 2) + 1))
    with_endings = (f"{outline} -{ending}" for ending in endings if ending.isalpha())
    return list(dict.fromkeys([ANY_SIGNATURE, case, outline, *with_endings]))
