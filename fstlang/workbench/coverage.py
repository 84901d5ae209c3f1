"""How much of a corpus a morphology knows."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from fstlang.base.symbols import GUESS_TAG, nfc
from fstlang.fst.lookup.lookup import Lookup
from fstlang.text.entries import Entries

KEPT_GUESSES = 8


class Coverage(NamedTuple):
    figures: dict[str, float]
    unknown: list[tuple[str, int]]  # the commonest first; a word that is only guessed is among them
    guesses: dict[str, list[tuple[str, float]]]  # the best few for each of those, with their weights


def coverage(lookup: Entries | Lookup, sentences: Iterable[list[str]], *, words_only: bool = True) -> Coverage:
    """A word is a token with a letter in it."""
    counts: Counter[str] = Counter()
    for token, count in Counter(chain.from_iterable(sentences)).items():
        if not words_only or any(map(str.isalpha, token)):
            counts[nfc(token)] += count
    analyses, guesses = {}, {}
    for token in counts:
        results = lookup.weighted(token)
        analyses[token] = sum(GUESS_TAG not in text for text, _ in results)
        if results and not analyses[token]:
            guesses[token] = results[:KEPT_GUESSES]
    known = {token: count for token, count in counts.items() if analyses[token]}
    known_tokens = max(sum(known.values()), 1)
    ambiguous = sum(count for token, count in known.items() if analyses[token] > 1)
    figures: dict[str, float] = {
        "tokens": counts.total(),
        "types": len(counts),
        "token coverage %": 100 * sum(known.values()) / max(counts.total(), 1),
        "type coverage %": 100 * len(known) / max(len(counts), 1),
        "analyses per known token": sum(analyses[token] * count for token, count in known.items()) / known_tokens,
        "ambiguous known tokens %": 100 * ambiguous / known_tokens,
    }
    if GUESS_TAG in (lookup.exact if isinstance(lookup, Entries) else lookup).table.label_of:
        figures["guessed tokens %"] = 100 * sum(map(counts.__getitem__, guesses)) / max(counts.total(), 1)
        figures["guessed types %"] = 100 * len(guesses) / max(len(counts), 1)
    unknown = [(token, count) for token, count in counts.items() if token not in known]
    return Coverage(figures, sorted(unknown, key=lambda item: (-item[1], item[0])), guesses)
