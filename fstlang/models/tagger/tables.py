"""Why a sentence gets its tags, as tables: the trellis, the rules that fired, or the weights that counted."""

import math

import numpy as np

from fstlang.base.columns import aligned
from fstlang.base.diagnostics import shortened
from fstlang.base.limits import too_large
from fstlang.models.results import Rows, probability_text
from fstlang.models.tagger import limits
from fstlang.models.tagger.decoding import DecodingTagger
from fstlang.models.tagger.exports import feature_text
from fstlang.models.tagger.linear.model import LinearTagger
from fstlang.models.tagger.rules.model import RuleTagger
from fstlang.models.tagger.tagger import Tagger, composed
from fstlang.models.tagger.trellis import Trellis
from fstlang.text.spans import NO_TAG
from fstlang.text.units import Words
from fstlang.workbench.explain.explanation import Explanation

RIVALS = 3


def score_text(logarithm: float) -> str:
    """A trellis holds natural logarithms."""
    return probability_text(logarithm / math.log(10))


def why_stuck(trellis: Trellis) -> str:
    if trellis.stuck is None or trellis.stuck == len(trellis.words):
        return "no path can end"
    return f"no path gets past word {trellis.stuck + 1}, `{shortened(trellis.words[trellis.stuck])}`"


def trellis_tables(trellis: Trellis) -> dict[str, np.ndarray]:
    """Logarithms, by the name of the table."""
    if len(trellis.words) * len(trellis.tags) > limits.MAX_SHOWN_CELLS:
        raise too_large("cells to print", limits.MAX_SHOWN_CELLS, "give a shorter sentence, or use --probabilities")
    tables = {"viterbi": trellis.log_viterbi, "forward": trellis.log_forward}
    if trellis.stuck is None:
        joint = trellis.log_forward + trellis.log_backward
        tables |= {"backward": trellis.log_backward, "posterior": joint - trellis.log_total}
    return tables


def trellis_rows(trellis: Trellis) -> list[Rows]:
    """Words run across and tags down. The best path is starred, and tags that no word can have are left out."""
    path, tables = trellis.path, trellis_tables(trellis)
    possible = np.flatnonzero((trellis.log_forward > -np.inf).any(0)).tolist()
    shown = []
    for name, table in tables.items():
        rows, starred = [[name, *trellis.words]], path if name == "viterbi" else []
        for number in possible:
            tag, cells = trellis.tags[number], map(score_text, table[:, number].tolist())
            rows.append([tag, *(f"{c}*" if starred[at : at + 1] == [tag] else c for at, c in enumerate(cells))])
        shown.append(rows)
    best = f"{score_text(trellis.log_best)}: {' '.join(path)}" if trellis.stuck is None else why_stuck(trellis)
    return [*shown, [["best path", best], ["all paths", score_text(trellis.log_total)]]]


def explanation(tagger: Tagger, words: Words) -> list[Rows]:
    if isinstance(tagger, RuleTagger):
        return [_rule_rows(tagger, words)]
    if isinstance(tagger, LinearTagger):
        return _weight_tables(tagger, composed(words))
    if isinstance(tagger, DecodingTagger):
        return trellis_rows(tagger.trellis(words))
    rows = [[word, tag, "corpus" if word in tagger.vocabulary else "back-off"] for word, tag in tagger.tag(words)]
    return [[["word", "tag", "source"], *rows]]


def _rule_rows(tagger: RuleTagger, words: Words) -> Rows:
    rows = [["word", "readings", "after"]]
    for at, rule, readings in sorted(tagger.trace(words), key=lambda step: step.word):
        listed = " ".join(reading.analysis or reading.tag for reading in readings)
        rows.append(["" if rule else words[at], listed, str(rule or "")])
    return rows


def _weight_tables(tagger: LinearTagger, words: Words) -> list[Rows]:
    """For each word, its tag and the nearest rivals, with the weights that its features give them."""
    offsets, found = tagger.rows_of([words])
    features, states, trellis = tagger.features, tagger.states, tagger.trellis(words)
    names = [feature_text(features.templates[template], values) for template, values in features.described(found)]
    if trellis.stuck is not None:
        return [[[why_stuck(trellis)]]]
    contexts = tagger.scores.contexts
    posteriors = trellis.posteriors if contexts else trellis.cell_posteriors[1:-1].reshape(len(words), len(states))
    tables, earlier, before, named = [], -1, -1, (*states, "#")
    for at, chosen in enumerate(tagger.best_states([words]).tolist()):
        rivals = list(dict.fromkeys([chosen, *np.argsort(-posteriors[at], kind="stable").tolist()]))[:RIVALS]
        weights = {names[place]: dict(tagger.scores.rows.row(found[place])) for place in range(*offsets[at : at + 2])}
        steps = weights[f"after {named[before]}"] = dict(enumerate(tagger.scores.transitions[before].tolist()))
        if contexts and (context := contexts.numbers[earlier, before]) >= 0:
            listed = ((tag, score) for tag, score in contexts.followers.row(context) if score > -math.inf)
            weights[f"after {named[earlier]} {named[before]}"] = {tag: score - steps[tag] for tag, score in listed}
        rows = [[words[at], *(states[state] for state in rivals)]]
        for name, row in weights.items():
            if any(cells := [f"{row[state]:+.3g}" if row.get(state) else "" for state in rivals]):
                rows.append([name, *cells])
        tables.append([*rows, ["probability", *(f"{posteriors[at, state]:.3f}" for state in rivals)]])
        earlier, before = before, chosen
    return tables


def explain_tags(tagger: Tagger, text: str) -> Explanation:
    pairs = tagger.tag(text)
    tables = explanation(tagger, [word for word, _ in pairs]) if pairs else []
    verdict = " ".join(f"{word}/{tag}" for word, tag in pairs) or "there are no words"
    return Explanation(text, all(tag != NO_TAG for _, tag in pairs), verdict, notes=list(map(aligned, tables)))
