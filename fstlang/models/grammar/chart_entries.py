"""What the picture of a chart says in each cell: labels, split points, back-pointers and probabilities.

The parser's rules are binary. Back-pointers pass through its intermediate symbols, and so are in the author's rules.
"""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from math import log
from sys import maxsize
from typing import NamedTuple

from fstlang.base.diagnostics import FstlangError, shortened
from fstlang.models.grammar.figures import MOST_IN_A_CELL, ChartEntry, Extent, Figure, chart_figure
from fstlang.models.grammar.parsing.forest import PackedForest, Vertex
from fstlang.models.grammar.parsing.tables import NONE
from fstlang.models.grammar.trees import Tree
from fstlang.models.results import probability_text

MOST_WAYS = 3  # to build one label, besides the lit tree's
WAYS_SEARCHED = 30
BRIEF_LINES = 2
BRIEF_PADDING = 0.4


class Details(NamedTuple):
    splits: bool = False
    pointers: bool = False
    probabilities: bool = False


class _Part(NamedTuple):
    label: str  # empty for a word
    start: int
    end: int


Way = tuple[_Part, ...]


def _ways_in(tree: Tree, forest: PackedForest) -> dict[_Part, Way]:
    """Each constituent of the tree, with its children."""
    found: dict[_Part, Way] = {}
    lengths = {(start, item.text): end for (start, end), item in forest.lexical_items.items()}
    at, pending = 0, [(tree, 0, iter(tree.children), list[_Part]())]
    while pending:
        node, start, children, parts = pending[-1]
        if (child := next(children, None)) is None:
            pending.pop()
            found[part := _Part(node.label, start, at)] = tuple(parts)
            if pending:
                pending[-1][3].append(part)
        elif isinstance(child, Tree):
            pending.append((child, at, iter(child.children), []))
        else:
            parts.append(_Part("", at, at := lengths.get((at, child), at + 1)))
    return found


class _Entries:
    def __init__(self, forest: PackedForest, words: list[str], lit: dict[_Part, Way], details: Details) -> None:
        self.forest, self.words, self.lit, self.details = forest, words, lit, details

    def _ways(self, vertex: Vertex, above: frozenset[int] = frozenset()) -> Iterator[tuple[Way, float]]:
        """With their costs; the first is the cheapest."""
        item, start, end = vertex
        kernel = self.forest.kernel
        for cost, rule, split, left, right in kernel.hyperedges(item, start, end, maxsize):
            if rule == NONE:
                yield (_Part("", start, end),), cost
                continue
            for first, extra in self._as_child((left, start, split), above | {item}):
                for second, more in self._as_child((right, split, end), above | {item}):
                    yield first + second, cost + extra + more

    def _as_child(self, vertex: Vertex, above: frozenset[int]) -> Iterator[tuple[Way, float]]:
        """With what each costs above the best."""
        item, kernel = vertex[0], self.forest.kernel
        if item == NONE:
            yield (), 0
        elif label := self.forest.tables.labels[kernel.symbol(item)]:
            yield (_Part(label, *vertex[1:]),), 0
        elif item not in above:
            yield from ((way, cost - kernel.cost(item)) for way, cost in self._ways(vertex, above))

    def _part_text(self, part: _Part) -> str:
        if not part.label:
            return f'"{shortened(" ".join(self.words[part.start : part.end]), 20)}"'
        return f"{part.label}[{part.start + 1},{part.end}]" if part.start < part.end else f"{part.label}[ε]"

    def _text(self, label: str, way: Way, cost: float | None) -> str:
        pieces = [label + (f" → {' '.join(map(self._part_text, way))}" if self.details.pointers and way else "")]
        if self.details.splits and (splits := [part.end for part in way if part.start < part.end][:-1]):
            pieces.append(f"k={','.join(map(str, splits))}")
        if self.details.probabilities and cost is not None:
            pieces.append(probability_text(-cost / log(10), digits=4))
        return "  ".join(pieces)

    def _of_label(self, part: _Part, items: list[int]) -> list[ChartEntry]:
        """Its items differ only in their features."""
        kernel, own = self.forest.kernel, self.lit.get(part)
        if not (self.details.splits or self.details.pointers):
            return [ChartEntry(self._text(part.label, (), min(map(kernel.cost, items))), part in self.lit)]
        found = [way for item in items for way in islice(self._ways((item, part.start, part.end)), WAYS_SEARCHED)]
        costs: dict[Way, float | None] = {}
        for way, cost in sorted(found, key=lambda pair: pair[1]):
            costs.setdefault(way, cost)
        ways = list(dict.fromkeys([*list(costs)[:MOST_WAYS], *([] if own is None else [own])]))
        texts = {way: self._text(part.label, way, costs.get(way)) for way in ways}
        lit_text = None if own is None else texts[own]
        goals = tuple(child[1:] for child in own or () if child.label and self.details.pointers)
        entries = [
            ChartEntry(text, text == lit_text, goals if text == lit_text else ())
            for text in dict.fromkeys(texts.values())
        ]
        return entries + [ChartEntry(f"(more ways to {part.label})")] * (len(costs.keys() - ways) > 0)

    def _items(self, start: int, end: int) -> dict[str, list[int]]:
        kernel, items = self.forest.kernel, dict[str, list[int]]()
        for symbol in kernel.cell(start, end):
            if label := self.forest.tables.labels[symbol]:
                items.setdefault(label, []).append(kernel.find(symbol, start, end))
        return items

    def brief_cell(self, start: int, end: int, used: Collection[_Part]) -> list[ChartEntry]:
        """Two lines: the labels of the lit tree; then those that other trees use, and the number of the rest."""
        items = self._items(start, end)
        if len(items) <= BRIEF_LINES:
            return self.cell(start, end)
        lit = [part.label for part in reversed(self.lit) if part[1:] == (start, end)]
        others = [label for label in sorted(items) if label not in lit and _Part(label, start, end) in used]
        if not used:
            others = [min(items, key=lambda label: min(map(self.forest.kernel.cost, items[label])))]
        rest = [label for label in items if label not in lit + others]
        rest = [f"+{len(rest)}" if lit and others else f"+{len(rest)} more"] if len(rest) > 1 else rest
        lines = [lit, others + rest] if lit else [others, rest]
        return [ChartEntry(" ".join(line), line is lit) for line in lines if line]

    def cell(self, start: int, end: int, most: int = MOST_IN_A_CELL) -> list[ChartEntry]:
        """Of many labels it keeps those of the lit tree, and the best of the others."""
        kernel, items = self.forest.kernel, self._items(start, end)
        parts = [_Part(label, start, end) for label in sorted(items)]
        if len(parts) > most:
            ranked = sorted(parts, key=lambda part: min(map(kernel.cost, items[part.label])))
            lit, others = ([part for part in ranked if (part in self.lit) == is_lit] for is_lit in (True, False))
            parts = sorted(lit + others[: max(most - 1 - len(lit), 0)])
        entries = [entry for part in parts for entry in self._of_label(part, items[part.label])]
        return entries + [ChartEntry(f"+{len(items) - len(parts)} more")] * (len(items) > len(parts))


def detailed_chart(forest: PackedForest, words: list[str], tree: Tree | None, details: Details) -> Figure:
    """With the tree lit up, if there is one."""
    if details.probabilities and not forest.tables.is_weighted:
        raise FstlangError("this grammar has no probabilities", hint='give each rule one, as in S -> "a" [0.6]')
    entries = _Entries(forest, words, _ways_in(tree, forest) if tree else {}, details)
    return chart_figure(words, {span: entries.cell(*span) for span in _spans(words)})


def whole_chart(forest: PackedForest, words: list[str], tree: Tree | None) -> Figure:
    """With every label of every cell."""
    entries = _Entries(forest, words, _ways_in(tree, forest) if tree else {}, Details())
    return chart_figure(words, {span: entries.cell(*span, maxsize) for span in _spans(words)}, BRIEF_PADDING)


def brief_chart(forest: PackedForest, words: list[str], tree: Tree | None, trees: Iterable[Tree]) -> Figure:
    """Low enough for a screen. It leaves out only labels that none of `trees` uses."""
    entries = _Entries(forest, words, _ways_in(tree, forest) if tree else {}, Details())
    used = {part for other in trees for part in _ways_in(other, forest)}
    return chart_figure(words, {span: entries.brief_cell(*span, used) for span in _spans(words)}, BRIEF_PADDING)


def _spans(words: list[str]) -> list[Extent]:
    return [(start, end) for start in range(len(words)) for end in range(start + 1, len(words) + 1)]
