"""An HMM as a weighted transducer from tags to words, with a space between each two. A weight is -ln P."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from fstlang.base.limits import too_large
from fstlang.base.symbols import Inventory
from fstlang.fst.algebra.rational import network, weighted
from fstlang.fst.atoms import EMPTY_STRING, WordList, string, word_lists
from fstlang.fst.table import NOT_FINAL, ArcTable
from fstlang.models.tagger import limits

if TYPE_CHECKING:
    from fstlang.models.tagger.hmm.model import HiddenMarkovModel

History = tuple[int, int]  # the tag two back, where that matters, and the last tag


def machine_of(model: HiddenMarkovModel) -> ArcTable:
    """Only the words that the model knows. Each history has a junction before its word and one after it."""
    inventory, edge = Inventory(model.symbols), len(model.tags)
    emitted = [{word: p for word, p in model.emissions[tag].items() if word} for tag in model.tags]
    start = _history(model, edge, edge)
    number_of, histories, entries = {start: 0}, [start], 0
    finals: list[float] = []
    steps: list[tuple[int, float, int]] = []
    for source, history in enumerate(histories):
        *onwards, ending = _scores_after(model, history)
        finals += [NOT_FINAL, NOT_FINAL if source == 0 else -ending, NOT_FINAL]
        for tag, score in enumerate(onwards):
            if score > -math.inf and emitted[tag]:
                if (following := _history(model, history[1], tag)) not in number_of:
                    number_of[following] = len(histories)
                    histories.append(following)
                    entries += len(emitted[tag])
                steps.append((source, -score, number_of[following]))
        if entries + len(steps) > limits.MAX_TRANSDUCER_ENTRIES:
            hint = "each history of tags has its own copy of the words; a model with order = 2 needs far fewer"
            raise too_large("entries to be a transducer", limits.MAX_TRANSDUCER_ENTRIES, hint)
    lists = [
        WordList([tag] * len(words), list(words), [-math.log(p) for p in words.values()])
        for tag, words in zip(model.tags, emitted, strict=True)
    ]
    lexicons = word_lists(inventory, lists)
    links = [(3 * source + 2 * (source > 0), weighted(EMPTY_STRING, cost), 3 * to) for source, cost, to in steps]
    space = string(" ")
    for number, (_, tag) in enumerate(histories[1:], 1):
        links += [(3 * number, lexicons[tag], 3 * number + 1), (3 * number + 1, space, 3 * number + 2)]
    return network(finals, links)


def _history(model: HiddenMarkovModel, before: int, tag: int) -> History:
    contexts = model.scores.contexts
    return before if contexts and contexts.numbers[before, tag] >= 0 else -1, tag


def _scores_after(model: HiddenMarkovModel, history: History) -> list[float]:
    scores = model.scores.transitions[history[1]]
    if (contexts := model.scores.contexts) and history[0] >= 0:
        number = contexts.numbers[history]
        scores = scores + contexts.backoffs[number]
        for tag, score in contexts.followers.row(number):
            scores[tag] = score
    return list(scores.tolist())
