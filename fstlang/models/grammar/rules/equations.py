"""Fixed points over all the symbols of a grammar: the cheapest tree of each, and the sum over all its trees."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from heapq import heapify, heappop, heappush
from math import inf, prod

import numpy as np

from fstlang.base.diagnostics import FstlangError

Production = tuple[int, Sequence[int], float]  # a symbol, its children, and a cost or a probability

NEWTON_ROUNDS = 60


def divergent_sum() -> FstlangError:
    hint = "a cycle of rules that reads no word has probability 1, or very nearly; lower it"
    return FstlangError("the probabilities of infinitely many trees have no sum", hint=hint)


def least_costs(symbols: int, productions: Sequence[Production]) -> list[float]:
    """Knuth's (1977) generalisation of Dijkstra's algorithm, in O(size × log size), for costs that are not negative.

    A symbol with no tree costs infinity.
    """
    users = defaultdict(list)
    for number, (_, children, _) in enumerate(productions):
        for child in children:
            users[child].append(number)
    missing = [len(children) for _, children, _ in productions]
    queue = [(cost, parent) for parent, children, cost in productions if not children]
    heapify(queue)
    costs = [inf] * symbols
    while queue:
        cost, symbol = heappop(queue)
        if cost < costs[symbol]:
            costs[symbol] = cost
            for number in users[symbol]:
                missing[number] -= 1
                if not missing[number]:
                    parent, children, own = productions[number]
                    heappush(queue, (min(own + sum(costs[child] for child in children), 1e300), parent))
    return costs


def productive(symbols: int, productions: Sequence[Production]) -> list[Production]:
    """Those whose children all derive some tree."""
    costs = least_costs(symbols, [(parent, children, 0) for parent, children, _ in productions])
    return [production for production in productions if all(costs[child] < inf for child in production[1])]


def components(symbols: Iterable[int], links: Iterable[tuple[int, int]]) -> list[list[int]]:
    """The strongly connected components, each before those that its links lead to."""
    import networkx as nx

    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(symbols)
    graph.add_edges_from(links)
    condensed = nx.condensation(graph)
    return [sorted(condensed.nodes[part]["members"]) for part in nx.topological_sort(condensed)]


def partition_function(symbols: int, productions: Sequence[Production]) -> list[float]:
    """The total probability of each symbol's trees, by Newton's method (Etessami and Yannakakis 2009).

    Each round is cubic in the size of a strongly connected component. A sum that diverges is an error.
    """
    productions = productive(symbols, productions)
    of_parent = defaultdict(list)
    for production in productions:
        of_parent[production[0]].append(production)
    totals = [0.0] * symbols
    for members in components(list(of_parent), ((c, parent) for parent, children, _ in productions for c in children)):
        row_of = {symbol: row for row, symbol in enumerate(members)}
        for _ in range(NEWTON_ROUNDS):
            residual, jacobian = -np.array([totals[symbol] for symbol in members]), np.eye(len(members))
            for parent, children, p in (production for symbol in members for production in of_parent[symbol]):
                values = [totals[child] for child in children]
                residual[row_of[parent]] += p * prod(values)
                for at, child in enumerate(children):
                    if child in row_of:
                        jacobian[row_of[parent], row_of[child]] -= p * prod(values[:at] + values[at + 1 :])
            if all(abs(residual[row]) <= 1e-15 * totals[symbol] for symbol, row in row_of.items()):
                break
            try:
                steps = np.linalg.solve(jacobian, residual).tolist()
            except np.linalg.LinAlgError:
                raise divergent_sum() from None
            if not all(-1e-6 < step < 1e100 for step in steps):
                raise divergent_sum()
            for symbol, step in zip(members, steps, strict=True):
                totals[symbol] = max(totals[symbol] + step, 0)
    return totals
