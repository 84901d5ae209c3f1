"""Splitting a sentence into words in the way that its grammar spells them."""

import re
from itertools import pairwise

from fstlang.base.limits import LimitError
from fstlang.base.symbols import is_mark, nfc
from fstlang.models.grammar import limits
from fstlang.models.grammar.parsing.parser import check_length
from fstlang.models.grammar.parsing.vocabulary import Vocabulary
from fstlang.text.tokenizer import tokens_in

LONGEST_PIECE = 12  # in runs of letters and single signs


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
    # A grammar that guesses at unknown words would take any scraps, so it is not asked.
    if not vocabulary.signatures and (pieces := _known_pieces(chunk, vocabulary)):
        return pieces
    from fstlang.text.shipped import tokenize

    pieces = [token.text for token in tokenize(chunk)]
    if is_last or pieces[-1:] != ["."] or not re.fullmatch(r"\w+\.", chunk) or not vocabulary.signatures:
        return pieces or [chunk]
    return [chunk]  # an abbreviation, as the sentence goes on


def _known_pieces(chunk: str, vocabulary: Vocabulary) -> list[str] | None:
    """The fewest known words that make up the chunk, cut only beside signs, or before n't."""

    def is_letter(character: str) -> bool:
        return character.isalnum() or is_mark(character)

    inner = (
        at
        for at in range(1, len(chunk))
        if not (is_letter(chunk[at - 1]) and is_letter(chunk[at])) or chunk[at : at + 3] in ("n't", "n’t")
    )
    cuts = [0, *inner, len(chunk)]
    fewest = {0: (0, 0)}  # for each cut that known words lead up to: how many, and where the last starts
    for number, end in enumerate(cuts):
        starts = (start for start in cuts[max(number - LONGEST_PIECE, 0) : number] if start in fewest)
        if options := [(fewest[start][0] + 1, start) for start in starts if vocabulary.known_as(chunk[start:end])]:
            fewest[end] = min(options, key=lambda option: (option[0], -option[1]))
    if len(chunk) not in fewest:
        return None
    chosen = [len(chunk)]
    while chosen[-1]:
        chosen.append(fewest[chosen[-1]][1])
    return [chunk[start:end] for start, end in pairwise(reversed(chosen))]
