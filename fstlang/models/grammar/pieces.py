"""Fitted parsing (Jensen et al. 1983): a sentence without a parse as a row of constituents, joined into one tree.

The row is a shortest path over the chart's cells, which takes time linear in the chart.
"""

from math import inf
from typing import NamedTuple
from unicodedata import category

from fstlang.models.grammar.dependencies import Dependencies, Dependency, dependencies_of
from fstlang.models.grammar.parsing.forest import PackedForest
from fstlang.models.grammar.parsing.matching import RuleMatcher
from fstlang.models.grammar.parsing.tables import NONE
from fstlang.models.grammar.trees import Tree

PIECE_COST = 5.0  # with probabilities, one more piece must make the row e⁵ times likelier
LATENESS = 1.0  # of two pieces that are alike, the earlier gives the root
PROHIBITIVE = 1e6  # of one more piece without probabilities, and of a word left bare


class Piece(NamedTuple):
    start: int
    end: int
    tree: Tree | None  # None for a word that makes no constituent
    distance: float  # of its category from the start symbol


def best_pieces(forest: PackedForest) -> list[Piece]:
    """The likeliest row, or without probabilities the shortest. A category near the start symbol is preferred."""
    kernel, distances = forest.kernel, forest.tables.distances
    each = PIECE_COST if forest.tables.is_weighted else PROHIBITIVE
    best: list[tuple[float, int, int]] = [(0, 0, NONE)]  # for each end: the cost, and the last piece's start and item
    for end in range(1, forest.length + 1):
        choices = [(best[-1][0] + 2 * PROHIBITIVE, end - 1, NONE)]
        for start in range(end):
            item, cost = kernel.cheapest(start, end, distances)
            choices.append((best[start][0] + cost + each, start, item))
        best.append(min(choices))
    pieces, end = [], forest.length
    while end:
        _, start, item = best[end]
        tree = None if item == NONE else forest.best_tree((item, start, end))
        pieces.append(Piece(start, end, tree, inf if item == NONE else distances[kernel.symbol(item)]))
        end = start
    return pieces[::-1]


def _is_punctuation(words: list[str]) -> bool:
    return all(category(character)[0] == "P" for word in words for character in word)


def joined(pieces: list[Piece], words: list[str], matcher: RuleMatcher) -> Dependencies:
    """The piece that is most like a sentence gives the root. The others depend on it, but a lone word on the next."""
    found = Dependencies()
    found.pieces = len(pieces)
    heads = []
    for start, _, tree, _ in pieces:
        shift = len(found)
        own = dependencies_of(tree, matcher) if tree else [Dependency(1, words[start], "", "", "", 0, "root")]
        heads += [shift + at for at, word in enumerate(own) if not word.head]
        found += (w._replace(position=w.position + shift, head=w.head and w.head + shift) for w in own)
    if not pieces:
        return found
    are_signs = [_is_punctuation(words[piece.start : piece.end]) for piece in pieces]
    worded = [at for at in range(len(pieces)) if not are_signs[at]] or [0]
    main = min(worded, key=lambda at: pieces[at].distance - (pieces[at].end - pieces[at].start) + at * LATENESS)
    for at, (start, end, _, _) in enumerate(pieces):
        if at != main:
            onward = next((later for later in worded if later > at), main)
            target = onward if end - start == 1 and not are_signs[at] else main
            relation = "punct" if are_signs[at] else "dep"
            found[heads[at]] = found[heads[at]]._replace(head=heads[target] + 1, relation=relation)
    return found
