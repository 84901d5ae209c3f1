"""An n-gram model's counts, adjusted counts and probabilities as tables."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from fstlang.io.tables import quoted
from fstlang.models.ngram.model import NgramModel
from fstlang.models.ngram.trie import START


def number_text(value: float) -> str:
    return f"{value:.6g}" if value < 1e6 else f"{value:.0f}"


def listed_rows(model: NgramModel, length: int, most: int | None = None) -> Iterator[tuple[str, int, float, float]]:
    """Each n-gram of that length that occurs, commonest first, with its count, adjusted count and probability."""
    trie, level = model.trie, model.trie.level(length)
    counts = model.counts.values[level].astype(np.int64) * (trie.words[level] != START)
    nodes = level.start + np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)][:most]
    probabilities = 10 ** model.log_probabilities[nodes].astype(np.float64)
    adjusted = probabilities * model.context_totals[trie.parents[nodes]]
    columns, contexts = [], nodes
    for _ in range(length):
        columns.append(map(trie.vocabulary.__getitem__, trie.words[contexts].tolist()))
        contexts = trie.parents[contexts]
    texts = map(" ".join, zip(*reversed(columns), strict=True))
    return zip(texts, counts[nodes - level.start].tolist(), adjusted.tolist(), probabilities.tolist(), strict=True)


def grid_rows(model: NgramModel, words: Sequence[str], length: int, shown: str) -> list[list[str]]:
    """The textbook's square: a column for each word, and a row for each context that the words form in order."""
    cells: dict[str, Callable[[Sequence[str], str], float]] = {
        "counts": lambda context, word: model.counts[[model.vocabulary[n] for n in model.numbers([*context, word])]],
        "adjusted": lambda context, word: model.adjusted_count([*context, word]),
        "probabilities": lambda context, word: model.probability(word, context),
    }
    contexts = dict.fromkeys(tuple(words[at : at + length - 1]) for at in range(len(words) - length + 2))
    columns = list(dict.fromkeys(word for word in words if word != "<s>"))
    rows = (
        [" ".join(c), *(number_text(cells[shown](c, word)) for word in columns)] for c in contexts if "</s>" not in c
    )
    return [["", *columns], *rows]


def counts_file(model: NgramModel) -> bytes:
    """What the setting `counts` reads."""
    return "".join([f"{quoted(text)}\t{count}\n" for text, count in model.counts.items()]).encode()
