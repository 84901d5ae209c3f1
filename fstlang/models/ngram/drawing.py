"""An n-gram model as a Markov chain: a state for each context, and an arrow for each n-gram."""

from functools import partial

import pydot

from fstlang.base import limits
from fstlang.fst.atoms import numbered
from fstlang.fst.table import Arc, ArcTable
from fstlang.fst.transducer import Diagram, Transducer
from fstlang.models.ngram.machine import TO_COST
from fstlang.models.ngram.model import NgramModel
from fstlang.models.ngram.trie import END, START, UNKNOWN, without_edges
from fstlang.workbench.drawing.machines import trace_picture, transducer_picture
from fstlang.workbench.drawing.trace import WordTrace, trace
from fstlang.workbench.labels import with_probability

ENDED = -1  # in place of a context, after the end of the sentence


def ngram_picture(model: NgramModel, *, word: str | None = None, expand: bool = False) -> pydot.Dot:
    """With `word` or `expand`, the machine that stands for the model in expressions."""
    if word is not None:
        return _text_picture(model, word)
    if expand:
        return transducer_picture(Transducer(model.as_table(), model.name), weigh=with_probability)
    trie = model.trie
    if len(trie.words) > 10 * limits.MAX_DRAWN_ARCS:
        raise limits.too_large("arrows in a picture", limits.MAX_DRAWN_ARCS, "`fstlang ngrams` shows a part as a table")
    alphabet, label_of = numbered(trie.vocabulary)
    names = ["ε", *(text for texts in trie.texts() for text in texts)]
    contexts = [model.scorer.start]
    rows: list[list[Arc]] = []
    for context in contexts:
        if context == ENDED:
            rows.append([])
            continue
        moves = [(0, int(trie.suffixes[context]), float(model.backoffs[context]))] if context else []
        for number in trie.words[trie.children[context] : trie.children[context + 1]].tolist():
            score, target, _ = model.scorer.step(context, number)
            if number != START:
                moves.append((label_of[trie.vocabulary[number]], ENDED if number == END else target, score))
        moves = [move for move in moves if move[2] > -float("inf")]
        contexts += dict.fromkeys(target for _, target, _ in moves if target not in contexts)
        rows.append([(label, label, contexts.index(to), score * TO_COST) for label, to, score in moves])
    table = ArcTable.from_rows(alphabet, rows, {state: 0 for state, c in enumerate(contexts) if c == ENDED})
    titles = tuple(trie.vocabulary[END] if context == ENDED else names[context] for context in contexts)
    return transducer_picture(
        Transducer(table, model.name, diagram=Diagram(table, titles)), weigh=partial(with_probability, even_one=True)
    )


def _text_picture(model: NgramModel, text: str) -> pydot.Dot:
    """The machine spells sentences as the model sees them: tokenised, folded, and with <unk> for unknown words."""
    machine, traces = Transducer(model.as_table(), model.name), []
    for sentence in model.tokenizer.words(text) or [[]]:
        numbers = (number if number > END else UNKNOWN for number in model.numbers(without_edges(sentence)))
        traces.append(trace(machine.parser, " ".join(model.vocabulary[number] for number in numbers)))
    # One impossible sentence makes the whole text so.
    shown = [traced for traced in traces if not traced.succeeded] or traces
    tried = {arc for traced in shown for arc in traced.tried}
    succeeded = {arc for traced in shown for arc in traced.succeeded}
    furthest = [path for traced in shown for path in traced.furthest]
    return trace_picture(machine.table, text, WordTrace(tried, succeeded, furthest), weigh=with_probability)
