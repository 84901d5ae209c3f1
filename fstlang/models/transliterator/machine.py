"""An n-gram model of units as a transducer, with an epsilon arc for backing off (Allauzen, Mohri and Roark 2003).

A context is a state. A unit of several symbols is a chain, shared by all the arcs into one context.
"""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from fstlang.base import limits
from fstlang.base.symbols import EPSILON
from fstlang.fst.algebra.optimization import trim
from fstlang.fst.algebra.relations import compose_unoptimized
from fstlang.fst.atoms import numbered
from fstlang.fst.table import NOT_FINAL, Arc, ArcTable, new_arcs
from fstlang.models.distance.many_to_many import PairUnit
from fstlang.models.ngram.machine import TO_COST
from fstlang.models.ngram.model import NgramModel
from fstlang.models.ngram.trie import END, MARKERS, START, depths_in_runs


def machine_of(model: NgramModel, units: Sequence[PairUnit]) -> ArcTable:
    """The units are the model's words after its markers, and its order is 2 or more."""
    trie, contexts = model.trie, len(model.backoffs)
    alphabet, label_of = numbered(symbol for unit in units for side in unit for symbol in side)
    spelt = [[(label_of[up], label_of[down]) for up, down in zip_longest(*unit, fillvalue="")] for unit in units]
    sizes = np.array([1] * len(MARKERS) + list(map(len, spelt)))
    pairs = np.array([(EPSILON, EPSILON)] * len(MARKERS) + [pair for unit in spelt for pair in unit], np.int32)
    firsts, costs = np.cumsum(sizes) - sizes, model.log_probabilities.astype(np.float64) * TO_COST

    # The states of a context are those of the chain that leads to it, and then its own.
    lengths = sizes[trie.words[:contexts]]
    if lengths.sum() > limits.MAX_STATES:
        raise limits.too_large("states", limits.MAX_STATES, "lower the order")
    own, depths = np.cumsum(lengths) - 1, depths_in_runs(lengths)
    inner = np.flatnonzero(depths < np.repeat(lengths, lengths))
    chains = new_arcs(inner + 1)
    chains["upper"], chains["lower"] = pairs[(np.repeat(firsts[trie.words[:contexts]], lengths) + depths)[inner]].T

    nodes = np.flatnonzero(trie.words > END)
    reached = np.where(nodes < contexts, nodes, trie.suffixes[nodes])
    steps = new_arcs((own - lengths + 1)[reached], weights=costs[nodes])
    steps["upper"], steps["lower"] = pairs[firsts[trie.words[nodes]]].T
    backoffs = new_arcs(own[trie.suffixes[1:contexts]], weights=np.maximum(model.backoffs[1:] * TO_COST, 0))
    finals, ends = np.full(len(depths), NOT_FINAL), np.flatnonzero(trie.words == END)
    finals[own[trie.parents[ends]]] = costs[ends]

    arcs, sources = (
        np.concatenate([chains, steps, backoffs]),
        np.concatenate([inner, own[trie.parents[nodes]], own[1:]]),
    )
    renumbered = np.arange(len(finals))
    renumbered[[0, own[1 + START]]] = own[1 + START], 0
    arcs["target"] = renumbered[arcs["target"]]
    return trim(ArcTable.packed(alphabet, renumbered[sources], arcs, finals[renumbered]))


def without_first_space(table: ArcTable) -> ArcTable:
    """For a table that writes a space before each of its lower symbols."""
    copies: list[Arc] = [(label, label, 1, 0) for label in table.label_of.values()]
    dropping = ArcTable.from_rows(table.alphabet, [[(table.label_of[" "], EPSILON, 1, 0)], copies], {1: 0})
    return trim(compose_unoptimized(table, dropping))
