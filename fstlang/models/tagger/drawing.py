"""Pictures of taggers: states and their transitions, a trellis, and a confusion matrix."""

import math
from collections import Counter
from html import escape
from itertools import chain

import numpy as np
import pydot

from fstlang.base.diagnostics import FstlangError, display_width, printable, shortened
from fstlang.base.limits import MAX_DRAWN_ARCS, too_large
from fstlang.models.results import probability_text
from fstlang.models.tagger import limits
from fstlang.models.tagger.decoding import DecodingTagger
from fstlang.models.tagger.hmm.model import HiddenMarkovModel
from fstlang.models.tagger.sparse import EDGE
from fstlang.models.tagger.tables import score_text, why_stuck
from fstlang.models.tagger.tagger import Tagger
from fstlang.models.tagger.trellis import Trellis
from fstlang.workbench.drawing import pictures

MOST_EMISSIONS = 6
MOST_FULLY_NUMBERED = 3  # cells in a column
LETTER, GAP, ROW = 7.5, 130, 84.0  # in points: a letter's width, the least gap between columns, and a row's height
_GREY = '"#66727f"'
_NUMBER = {"shape": "plain", "style": "filled", "fillcolor": "white", "fontsize": "11"}
MOST_CONFUSED_TAGS = 50
_LIT = {"color": pictures.ACCENT, "fontcolor": pictures.ACCENT, "penwidth": "2"}
_DOTTED = {"color": pictures.FAINT, "style": "dotted"}


def tagger_picture(tagger: Tagger, sentence: str | None) -> pydot.Dot:
    if sentence is not None:
        if not isinstance(tagger, DecodingTagger):
            raise FstlangError("this model has no trellis and no probabilities", hint="an HMM, a MEMM or a CRF has")
        return trellis_picture(tagger.trellis(sentence))
    if not isinstance(tagger, HiddenMarkovModel):
        hint = 'draw the trellis of an HMM, a MEMM or a CRF with --sentence "a sentence", or see `tag --explain`'
        raise FstlangError(f"a tagger with method = {tagger.method} has no states to draw", hint=hint)
    return _states_picture(tagger)


def box(name: str, *lines: str, **look: str) -> pydot.Node:
    attributes = {"shape": "box", "style": '"filled,rounded"', "fillcolor": pictures.PAPER, **look}
    return pydot.Node(name, label=pictures.label(*lines), **attributes)  # type: ignore[arg-type]


def arrow(source: str, target: str, text: str, **look: str) -> pydot.Edge:
    return pydot.Edge(source, target, label=pictures.label(text), **look)  # type: ignore[arg-type]


def _states_picture(model: HiddenMarkovModel) -> pydot.Dot:
    if sum(map(len, model.transitions.values())) > MAX_DRAWN_ARCS:
        raise too_large("arrows", MAX_DRAWN_ARCS, 'draw a trellis, with --sentence "a sentence"')
    picture = pictures.new_picture(rankdir="LR", nodesep="0.4", ranksep="0.6")
    node_of = {state: f"s{number}" for number, state in enumerate(model.tags)}
    for name in ("start", "end") if model.has_end else ("start",):
        picture.add_node(pydot.Node(name, label=name, shape="plaintext"))
    for state, node in node_of.items():
        emitted = Counter(model.emissions[state] if model.method == "hmm" else {}).most_common()
        lines = [f"{shortened(word) or 'any other'} {p:.3g}" for word, p in emitted[:MOST_EMISSIONS]]
        if len(emitted) > MOST_EMISSIONS:
            lines.append(f"(and {len(emitted) - MOST_EMISSIONS:,} more)")
        picture.add_node(box(node, state, "", *lines) if lines else box(node, state))
    for before, row in model.transitions.items():
        for state, p in row.items():
            ends = "start" if before == EDGE else node_of[before], "end" if state == EDGE else node_of[state]
            picture.add_edge(arrow(*ends, f"{p:.3g}"))
    return picture


def _arc_text(trellis: Trellis, source: int, cell: int) -> str:
    """What the path is multiplied by: for an HMM, the transition and the emission."""
    cells = trellis.cells
    emission = cells["emission"][cell]
    if len(trellis.cell_steps):
        step = trellis.cell_steps[(cells["last"] - cells["first"])[:cell].sum() + source - cells["first"][cell]]
    elif source == cells["back"][cell]:
        step = cells["score"][cell] - emission - cells["score"][source]
    else:
        return ""
    factors = (step, emission) if trellis.has_emissions else (step + emission,)
    return " × ".join(probability_text(factor / math.log(10), digits=3) for factor in factors)


def trellis_picture(trellis: Trellis) -> pydot.Dot:
    """Each cell with its Viterbi score and the arrow that it came by. Of many tags, a word shows its best."""
    if not 0 < len(trellis.words) <= (most := limits.MAX_DRAWN_CELLS // 2):
        raise FstlangError(f"a trellis is drawn for 1 to {most} words", hint="print it with `tag --trellis`")
    cells, path = trellis.cells, set(trellis.path_cells)
    room = min(6, limits.MAX_DRAWN_CELLS // len(trellis.words))
    picture = pictures.new_picture(layout="nop", splines="line", outputorder="edgesfirst")
    shown, hidden, x = {0: -ROW / 2}, 0, 0.0  # the cells of the last column with their heights, and its right edge
    picture.add_node(pydot.Node("c0", label="start", shape="plain", pos=f'"-14,{shown[0]}"'))
    for at, word in enumerate(trellis.words):
        column = np.flatnonzero((trellis.cell_words == at) & (cells["score"] > -np.inf)).tolist()
        best = sorted(sorted(column, key=lambda cell: (cell not in path, -cells["score"][cell]))[:room])
        hidden += len(column) - len(best)
        lines = {cell: [trellis.tags[trellis.cell_tags[cell]], score_text(cells["score"][cell])] for cell in best}
        if len(column) > len(set(trellis.cell_tags[column])) and at:
            for cell in best:
                lines[cell][0] = f"{trellis.tags[trellis.cell_tags[cells['back'][cell]]]} → {lines[cell][0]}"
        width = LETTER * max(display_width(text) + 2 for text in [shortened(word), *chain(*lines.values())])
        # Where all arrows have numbers, those stand near the source; else only one into each cell has any.
        is_sparse = max(len(shown), len(best)) <= MOST_FULLY_NUMBERED
        along = 0.3 if is_sparse and len(shown) > 1 else 0.5 if is_sparse else 0.8
        arcs = {
            (source, cell): _arc_text(trellis, source, cell) if is_sparse or source == cells["back"][cell] else ""
            for cell in best
            for source in shown
            if cells["first"][cell] <= source < cells["last"][cell]
        }
        half = (max(map(len, arcs.values()), default=0) + 2) * LETTER / 2
        gap, heights = max(GAP, half / min(along, 1 - along)), {cell: -ROW * row for row, cell in enumerate(best)}
        middle, heading = x + gap + width / 2, pictures.label(shortened(word))
        picture.add_node(pydot.Node(f"w{at + 1}", label=heading, shape="plain", fontsize="14", pos=f'"{middle},40"'))
        for cell, y in heights.items():
            look = {**_LIT, "fillcolor": pictures.HIGHLIGHT, "fontcolor": pictures.INK} if cell in path else {}
            picture.add_node(box(f"c{cell}", *lines[cell], pos=f'"{middle},{y}"', width=f"{width / 72:f}", **look))
        for (source, cell), text in arcs.items():
            is_back = source == cells["back"][cell]
            look = _DOTTED if not is_back else _LIT if cell in path else {}
            picture.add_edge(pydot.Edge(f"c{source}:e", f"c{cell}:w", **look))  # type: ignore[arg-type]
            if text:
                place = f'"{x + along * gap:g},{shown[source] + along * (heights[cell] - shown[source]):g}"'
                colour = look.get("fontcolor", pictures.INK if is_back else _GREY)
                picture.add_node(box(f"a{source}_{cell}", text, pos=place, fontcolor=colour, **_NUMBER))
        shown, x = heights, x + gap + width
    summary = f"best path {score_text(trellis.log_best)}; all paths {score_text(trellis.log_total)}"
    left_out = f"; {hidden:,} weaker cells are not shown" if hidden else ""
    picture.set("label", pictures.label((summary if trellis.stuck is None else why_stuck(trellis)) + left_out))
    return picture


def confused_tags(confusion: Counter[tuple[str, str]]) -> list[str]:
    """All the tags of a confusion matrix, the commonest first."""
    totals: Counter[str] = Counter()
    for (right, given), count in sorted(confusion.items()):
        totals.update({right: count})
        totals.update({given: 0})
    return [tag for tag, _ in totals.most_common()]


def confusion_picture(confusion: Counter[tuple[str, str]]) -> pydot.Dot:
    """Right answers are blue and errors orange; the more there are, the darker."""
    every = confused_tags(confusion)
    tags = every[:MOST_CONFUSED_TAGS]
    most_right = max((n for (a, b), n in confusion.items() if a == b), default=1)
    most_wrong = max((n for (a, b), n in confusion.items() if a != b), default=1)

    def cell(right: str, given: str) -> str:
        if not (count := confusion[right, given]):
            return '<TD WIDTH="28"></TD>'
        colour, most = ((28, 126, 214), most_right) if right == given else ((232, 89, 12), most_wrong)
        strength = 0.08 + 0.6 * math.sqrt(count / most)
        shade = "".join(f"{round(255 - (255 - full) * strength):02x}" for full in colour)
        return f'<TD BGCOLOR="#{shade}">{count}</TD>'

    heads = [f"<TD><B>{escape(printable(shortened(tag, 20)))}</B></TD>" for tag in tags]
    rows = [[head, *(cell(right, tag) for tag in tags)] for head, right in zip(heads, tags, strict=True)]
    table = "".join(f"<TR>{''.join(row)}</TR>" for row in [["<TD></TD>", *heads], *rows])
    note = f"; the commonest {len(tags)} of {len(every):,} tags" if len(every) > len(tags) else ""
    title = pictures.label(f"the right tag runs down, the one given across{note}")
    picture = pictures.new_picture(label=title, labelloc="t")
    look = 'BORDER="0" CELLBORDER="1" CELLSPACING="0" CELLPADDING="3" COLOR="#dde3ea"'
    picture.add_node(pydot.Node("matrix", shape="plain", fontsize="10", label=f"<<TABLE {look}>{table}</TABLE>>"))
    return picture
