"""Splitting a sentence into words in the way that its grammar spells them."""

import re
from collections.abc import Callable, Iterable

from fstlang.base.limits import LimitError
from fstlang.base.symbols import is_mark, nfc
from fstlang.models.grammar import limits
from fstlang.models.grammar.parsing.parser import check_length
from fstlang.models.grammar.parsing.vocabulary import Vocabulary
from fstlang.text.tokenizer import tokens_in

NOT = ("n't", "n’t")


def words_of(sentence: str, vocabulary: Vocabulary, *, tokenized: bool = False) -> list[str]:
    """What stands between spaces is a word if the grammar knows it. Only the rest is taken apart."""
    if len(sentence) > limits.MAX_SENTENCE_CHARACTERS:
        message = f"a sentence is longer than the limit of {limits.MAX_SENTENCE_CHARACTERS:,} characters"
        raise LimitError(message, hint="give one sentence a line; `fstlang tokenize` splits running text")
    chunks = tokens_in(nfc(sentence)) if tokenized else nfc(sentence).split()
    check_length(len(chunks))
    if tokenized:
        return chunks
    unknown = set(vocabulary.unmatched(chunks, guessing=False))
    words = []
    for at, chunk in enumerate(chunks):
        words += _pieces(chunk, vocabulary, is_last=at == len(chunks) - 1) if at in unknown else [chunk]
    return words


def _pieces(chunk: str, vocabulary: Vocabulary, *, is_last: bool) -> list[str]:
    if chunk.isalpha():
        return [chunk]
    # A grammar that guesses at unknown words would accept any pieces, so there the tokenizer decides.
    if not vocabulary.signatures and (pieces := _known_pieces(chunk, vocabulary)):
        return pieces
    from fstlang.text.shipped import tokenize

    pieces = [token.text for token in tokenize(chunk)]
    if is_last or pieces[-1:] != ["."] or not re.fullmatch(r"\w+\.", chunk) or not vocabulary.signatures:
        return pieces or [chunk]
    return [chunk]  # an abbreviation, as the sentence goes on


def _known_pieces(chunk: str, vocabulary: Vocabulary) -> list[str]:
    """The fewest known words that make up the chunk, cut only beside signs, or before n't."""
    is_letter = [character.isalnum() or is_mark(character) for character in chunk]
    inner = (at for at in range(1, len(chunk)) if not all(is_letter[at - 1 : at + 1]) or chunk[at : at + 3] in NOT)
    cuts = [0, *inner, len(chunk)]
    spans = fewest_pieces(
        len(cuts) - 1,
        lambda end: reversed(range(max(end - limits.MAX_WORD_PIECES, 0), end)),
        lambda start, end: vocabulary.known_as(chunk[cuts[start] : cuts[end]]),
    )
    return [chunk[cuts[start] : cuts[end]] for start, end in spans]


def fewest_pieces(
    length: int, starts: Callable[[int], Iterable[int]], is_piece: Callable[[int, int], object]
) -> list[tuple[int, int]]:
    """The fewest spans that lead from 0 to `length`, if any do, by dynamic programming.

    `starts(end)` lists the choices, best first. `is_piece` is called at most once for each.
    """
    counts, last_starts = {0: 0}, {}
    for end in range(1, length + 1):
        reached = sorted(filter(counts.__contains__, starts(end)), key=counts.__getitem__)
        if (start := next((start for start in reached if is_piece(start, end)), None)) is not None:
            counts[end], last_starts[end] = counts[start] + 1, start
    spans = []
    while length in last_starts:
        spans.append((last_starts[length], length))
        length = last_starts[length]
    return spans[::-1]
