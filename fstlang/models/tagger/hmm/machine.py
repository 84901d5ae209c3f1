"""An HMM as a weighted transducer from tags to words (Mohri, Pereira and Riley 2002). A weight is -ln P.

A space stands between each two tags or words. Each history of tags has its own copy of the words that its last tag
emits, so the size is O(histories x (tags + words of a tag)).
"""

import math
from collections.abc import Mapping

from fstlang.base.limits import too_large
from fstlang.base.symbols import Inventory
from fstlang.fst.algebra.rational import network, weighted
from fstlang.fst.atoms import EMPTY_STRING, WordList, string, word_lists
from fstlang.fst.table import NOT_FINAL, ArcTable
from fstlang.models.tagger import limits
from fstlang.models.tagger.decoding import Potentials

History = tuple[int, int]  # the tag two back, where that matters, and the last tag


def machine_of(scores: Potentials, emissions: Mapping[str, Mapping[str, float]], symbols: tuple[str, ...]) -> ArcTable:
    """Only the words that the model knows. Each history has three states: before its word, after it, after a space."""
    inventory, edge = Inventory(symbols), len(emissions)
    emitted = [{word: p for word, p in row.items() if word} for row in emissions.values()]
    start = _history(scores, edge, edge)
    number_of, histories, entries = {start: 0}, [start], 0
    finals: list[float] = []
    steps: list[tuple[int, float, int]] = []
    for source, history in enumerate(histories):
        *onwards, ending = _scores_after(scores, history)
        finals += [NOT_FINAL, NOT_FINAL if source == 0 else -ending, NOT_FINAL]
        for tag, score in enumerate(onwards):
            if score > -math.inf and emitted[tag]:
                if (following := _history(scores, history[1], tag)) not in number_of:
                    number_of[following] = len(histories)
                    histories.append(following)
                    entries += len(emitted[tag])
                steps.append((source, -score, number_of[following]))
        if entries + len(steps) > limits.MAX_TRANSDUCER_ENTRIES:
            hint = "each history of tags has its own copy of the words; a model with order = 2 needs far fewer"
            raise too_large("entries to be a transducer", limits.MAX_TRANSDUCER_ENTRIES, hint)
    lists = [
        WordList([tag] * len(words), list(words), [-math.log(p) for p in words.values()])
        for tag, words in zip(emissions, emitted, strict=True)
    ]
    lexicons = word_lists(inventory, lists)
    links = [(3 * source + 2 if source else 0, weighted(EMPTY_STRING, cost), 3 * to) for source, cost, to in steps]
    space = string(" ")
    for number, (_, tag) in enumerate(histories[1:], 1):
        links += [(3 * number, lexicons[tag], 3 * number + 1), (3 * number + 1, space, 3 * number + 2)]
    return network(finals, links)


def _history(scores: Potentials, before: int, tag: int) -> History:
    return before if scores.contexts and scores.contexts.numbers[before, tag] >= 0 else -1, tag


def _scores_after(scores: Potentials, history: History) -> list[float]:
    row = scores.transitions[history[1]]
    if (contexts := scores.contexts) and history[0] >= 0:
        number = contexts.numbers[history]
        row = row + contexts.backoffs[number]
        for tag, score in contexts.followers.row(number):
            row[tag] = score
    return list(row.tolist())
