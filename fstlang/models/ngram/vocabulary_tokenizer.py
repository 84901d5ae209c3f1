"""Splitting text for a model whose words were split by other rules, as those of an ARPA file were."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, pairwise

from fstlang.models.ngram.limits import MAX_JOINED_TOKENS
from fstlang.models.ngram.trie import normal_form
from fstlang.text.multiwords import multiwords
from fstlang.text.tokenizer import Tokenizer
from fstlang.text.units import Token


class VocabularyTokenizer:
    """A tokenizer, but the pieces of a word that the model has whole are joined again, the longest word first."""

    def __init__(self, tokenizer: Tokenizer, vocabulary: Mapping[str, int], fold_case: bool) -> None:
        self.tokenizer, self.vocabulary, self.fold_case = tokenizer, vocabulary, fold_case
        # Neighbouring tokens within the model's words. Text with no such pair has nothing to join.
        self._inner_pairs = {pair for pieces in tokenizer.words("\n".join(vocabulary)) for pair in pairwise(pieces)}

    def words(self, text: str, *, wrapped: bool = False) -> list[list[str]]:
        sentences = self.tokenizer.words(text, wrapped=wrapped)
        if not self._inner_pairs or not any(map(self._has_split_word, sentences)):
            return sentences
        return [list(self._joined(tokens, text)) for tokens in self.tokenizer.sentences(text, wrapped=wrapped)]

    def lines(self, text: str) -> str:
        return "\n".join([*map(" ".join, self.words(text)), ""])

    def _has_split_word(self, words: list[str]) -> bool:
        return not self._inner_pairs.isdisjoint(pairwise(normal_form(" ".join(words), self.fold_case).split(" ")))

    def _is_known(self, word: str) -> bool:
        return normal_form(word, self.fold_case) in self.vocabulary

    def _joined(self, tokens: Sequence[Token], text: str) -> Iterator[str]:
        def gaps(at: int) -> list[str]:
            return [] if " " in (gap := text[tokens[at - 1].end : tokens[at].start]) else [gap]

        pieces, taken = [token.text for token in tokens], 0
        for first, (word, _, end) in enumerate(tokens):
            if first < taken:
                continue
            if not text.startswith(" ", end):
                for stop, whole in islice(multiwords(pieces, first, bool, gaps), MAX_JOINED_TOKENS - 1):
                    if self._is_known(whole) and not self._ends_in_a_full_stop(whole, tokens[stop - 1]):
                        word, taken = whole, stop
            yield word

    def _ends_in_a_full_stop(self, word: str, last: Token) -> bool:
        """A model may have `No.` as well as `No` and a full stop, and then the tokenizer's split stands."""
        return last.text == "." and self._is_known(".") and self._is_known(word[:-1])
