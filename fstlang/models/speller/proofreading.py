"""Correcting running text: which tokens to check, when an unknown word is better left, and what the context says."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from math import exp, log
from typing import TYPE_CHECKING, NamedTuple

from fstlang.base.symbols import nfd
from fstlang.models.ngram.model import NgramModel
from fstlang.models.ngram.trie import END, UNKNOWN
from fstlang.models.speller.candidates import Correction, folded, is_spelt
from fstlang.text.tokenizer import as_written
from fstlang.text.units import Token

if TYPE_CHECKING:
    from fstlang.models.speller.speller import Speller

NEGATIONS = ("n't", "nt")
CANDIDATES = 8
REMEMBERED_WORDS = 1 << 16
# A non-word may be a right word that the speller lacks. That reading has a cost by its look, and one for each letter.
NEW_WORD = {"plain": 17.0, "opening": 10.0, "name": 6.0}
NEW_LETTER = 1.4
PRIOR_SHARE = 0.02  # of each word's probability in context, so that a word the corpus lacks is not held against it
REAL_WORD = -1.0  # a slip that makes another word is the likelier to have gone unnoticed
RARE_END = 1e-4  # so that no end is impossible
BEAM = 12.0


class Alternative(NamedTuple):
    word: str
    channel_cost: float
    prior: float


class Proofreader:
    def __init__(self, speller: Speller) -> None:
        self.speller = speller
        self._script = set(filter(str.isalpha, nfd("".join(speller.errors.letters))))
        self._candidates = lru_cache(REMEMBERED_WORDS)(lambda word: speller.candidates(word, CANDIDATES))
        self._is_word = lru_cache(REMEMBERED_WORDS)(speller.is_word)
        self._alternatives = lru_cache(REMEMBERED_WORDS)(self._alternatives_of)

    def is_in_script(self, word: str) -> bool:
        return not self._script.isdisjoint(nfd(folded(word)))

    def _sentences(self, text: str, tokenized: bool) -> list[list[Token]]:
        sentences = as_written(text) if tokenized else self.speller.tokenizer.sentences(text)
        return list(map(self._with_wrong_contractions_whole, sentences)) if self._is_word("don't") else sentences

    def _with_wrong_contractions_whole(self, tokens: list[Token]) -> list[Token]:
        """`dont` and `cuoldn't` can be mended only as one word."""
        joined = tokens[:1]
        for last, token in pairwise(tokens):
            is_attached = token.start == last.end and folded(token.text) in NEGATIONS
            if is_attached and not self._is_word(last.text + token.text):
                joined[-1] = Token(joined[-1].text + token.text, joined[-1].start, token.end)
            else:
                joined.append(token)
        return joined

    def _checked(self, tokens: Sequence[Token]) -> Iterator[bool]:
        """Not the parts of what was one word, as `ca` and `n't`, nor of a name in code, as `a.b` or `a/b`."""
        for at, token in enumerate(tokens):
            before = tokens[at - 1].text if at and tokens[at - 1].end == token.start else " "
            after = tokens[at + 1].text if at + 1 < len(tokens) and tokens[at + 1].start == token.end else " "
            is_part = before[-1].isalnum() or after[0].isalnum() or before[-1] in "@#\\/_=" or after[0] in "@\\/_="
            word = folded(token.text)
            is_plain = word not in NEGATIONS and not any(c in word.removesuffix(NEGATIONS[0]) for c in "-'")
            yield not is_part and is_plain and is_spelt(word) and self.is_in_script(word)

    def non_words(self, text: str, tokenized: bool) -> list[Token]:
        return [
            token
            for tokens in self._sentences(text, tokenized)
            for token, is_checked in zip(tokens, self._checked(tokens), strict=True)
            if is_checked and not self._is_word(token.text)
        ]

    def _alternatives_of(self, word: str, is_checked: bool, look: str) -> list[Alternative]:
        """The word itself comes first."""
        model = self.speller.language_model
        if self._is_word(word):
            own = Alternative(word, 0, self.speller.prior(word) or _as_new_word(word, look))
            if not (model and is_checked) or look == "name":
                return [own]
            rivals = [c for c in self._candidates(word) if folded(c.word) != folded(word) and model.number(c.word)]
            return [own, *(Alternative(c.word, REAL_WORD - log(c.channel), c.prior) for c in rivals)]
        others = self._candidates(word) if is_checked else []
        own = Alternative(word, 0, _as_new_word(word, look))
        return [own, *(Alternative(c.word, -log(c.channel), c.prior) for c in others)]

    def corrections(self, text: str, tokenized: bool) -> list[Correction]:
        found = []
        for tokens in self._sentences(text, tokenized):
            lattice = list(map(self._alternatives, (t.text for t in tokens), self._checked(tokens), _looks(tokens)))
            if model := self.speller.language_model:
                chosen = _viterbi(model, lattice)
            else:
                chosen = [
                    max(alternatives, key=lambda r: r.prior * exp(-r.channel_cost)).word for alternatives in lattice
                ]
            for token, word in zip(tokens, chosen, strict=True):
                if word != token.text:
                    found.append(Correction(*token, word, list(self._candidates(token.text))))
        return found


def _as_new_word(word: str, look: str) -> float:
    return exp(-min(NEW_WORD[look] + NEW_LETTER * len(word), 600))


def _looks(tokens: Sequence[Token]) -> Iterator[str]:
    """A name has a capital that neither the opening of the sentence nor text all in capitals explains."""
    is_shouted = all(token.text == token.text.upper() for token in tokens)
    is_first = True
    for word, _, _ in tokens:
        if is_shouted or word == word.lower():
            yield "plain"
        else:
            yield "opening" if is_first and word[1:] == word[1:].lower() else "name"
        is_first &= not word[0].isalpha()


def _viterbi(model: NgramModel, lattice: Sequence[Sequence[Alternative]]) -> list[str]:
    """The likeliest sentence: for each state of the language model, only the best way into it is kept."""
    step = model.scorer.step
    costs = {model.scorer.start: 0.0}
    backpointers: list[dict[int, tuple[int, str]]] = []
    for alternatives in lattice:
        following: dict[int, float] = {}
        backpointers.append({})
        bound = min(costs.values()) + BEAM
        for word, channel_cost, prior in alternatives:
            number = model.number(word)
            for state, cost in costs.items():
                if cost <= bound:
                    score, target, _ = step(state, number)
                    probability = PRIOR_SHARE * prior + (number != UNKNOWN) * (1 - PRIOR_SHARE) * 10**score
                    if (total := cost + channel_cost - log(max(probability, 1e-300))) < following.get(
                        target, total + 1
                    ):
                        following[target], backpointers[-1][target] = total, (state, word)
        costs = following
    endings = {END, model.number(".")} - {UNKNOWN}  # the full stop may have been left out
    state = min(costs, key=lambda last: costs[last] - log(sum(10 ** step(last, end)[0] for end in endings) + RARE_END))
    words = []
    for pointers in reversed(backpointers):
        state, word = pointers[state]
        words.append(word)
    return words[::-1]
