"""Rules and forests as networkx graphs."""

from __future__ import annotations

from collections.abc import Mapping
from math import inf
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import networkx as nx

from fstlang.base.limits import too_large
from fstlang.models.grammar import limits
from fstlang.models.grammar.parsing.k_best import ALL
from fstlang.models.grammar.parsing.tables import NONE, ROOT
from fstlang.models.grammar.rules.printing import features_text, rule_text, symbol_text
from fstlang.models.grammar.rules.ruleset import Category, RuleSet

if TYPE_CHECKING:
    from fstlang.models.grammar.parsing.chart import Chart

    DiGraph = nx.DiGraph[object]
else:
    DiGraph = nx.DiGraph


class Attributes(dict[str, Any]):
    """File formats hold only plain values. A list can be asked for by its name, but no writer comes across it."""

    lists: Mapping[str, object] = MappingProxyType({})

    def __missing__(self, name: str) -> object:
        return self.lists[name]

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or name in self.lists

    def get(self, name: str, default: Any = None) -> Any:
        return super().get(name, self.lists.get(name, default))


class Forest(DiGraph):
    node_attr_dict_factory = graph_attr_dict_factory = Attributes


def _set_lists(attributes: Mapping[str, object], **lists: object) -> None:
    assert isinstance(attributes, Attributes)
    attributes.lists = lists


def rule_graph(rules: RuleSet) -> nx.MultiDiGraph[str]:
    """An edge from each rule's left-hand side to each of its items. A terminal's node is written as in the rule."""
    graph: nx.MultiDiGraph[str] = nx.MultiDiGraph(start=rules.start.name)
    for number, rule in enumerate(rules.rules):
        graph.add_node(rule.left.name, terminal=False)
        shared = {"rule": number, "text": rule_text(rule)}
        if rule.probability is not None:
            shared["probability"] = rule.probability
        for position, (symbol, role, _) in enumerate(rule.items):
            node = symbol.name if isinstance(symbol, Category) else symbol_text(symbol)
            graph.add_node(node, terminal=not isinstance(symbol, Category))
            graph.add_edge(rule.left.name, node, position=position, role=role, **shared)
    return graph


def forest_graph(chart: Chart, most_nodes: float = inf) -> nx.DiGraph[object]:
    """What the sentence's trees use, each part once. A constituent points to its ways, and a way to its children.

    Nodes are (label, start, end). Their `kind` is constituent, word, way, or part: the first children of a long rule.
    It is left unfinished once it has more than `most_nodes`.
    """
    tables, kernel = chart.tables, chart.kernel
    graph, roots = Forest(), []
    pending: list[tuple[int, int, int, object]] = []

    def node_of(item: int, start: int, end: int) -> object:
        symbol = kernel.symbol(item)
        name, features = tables.categories[symbol]
        node = name + features_text(features, ",") or f"part {symbol}", start, end
        if node not in graph:
            kind = "constituent" if tables.labels[symbol] else "part"
            graph.add_node(node, kind=kind, label=tables.labels[symbol], start=start, end=end)
            pending.append((item, start, end, node))
        return node

    if chart.accepted:
        tops = kernel.hyperedges(kernel.find(ROOT, 0, len(chart.words)), 0, len(chart.words), ALL)
        roots = [node_of(item, 0, len(chart.words)) for _, _, _, item, _ in tops]
    graph.add_nodes_from(roots, root=True)
    _set_lists(graph.graph, roots=roots)
    if most_nodes > limits.MAX_FOREST_EDGES:
        _check_size(chart, [part[:3] for part in pending])
    hyperedges = 0
    while pending and len(graph) <= most_nodes:
        item, start, end, node = pending.pop()
        for _, rule, split, left, right in kernel.hyperedges(item, start, end, ALL):
            hyperedge = f"way {(hyperedges := hyperedges + 1)}", start, end
            children = [node_of(*child) for child in ((left, start, split), (right, split, end)) if child[0] != NONE]
            if rule == NONE:
                lexical = chart.lexical_items[start, end]
                probability, children = lexical.probabilities[kernel.symbol(item)], [(f'"{lexical.text}"', start, end)]
                graph.add_node(children[0], kind="word", label=lexical.text, start=start, end=end)
            else:
                probability = float(tables.probabilities[rule])
            graph.add_node(hyperedge, kind="way", label="", start=start, end=end)
            if tables.is_weighted:
                graph.nodes[hyperedge]["probability"] = float(probability)
            _set_lists(graph.nodes[hyperedge], children=children)
            graph.add_edge(node, hyperedge)
            graph.add_edges_from((hyperedge, child, {"position": at}) for at, child in enumerate(children))
    return graph


def _check_size(chart: Chart, pending: list[tuple[int, int, int]]) -> None:
    """Counting is many times quicker than building."""
    seen, edges = set(pending), 0
    while pending:
        _, start, end = part = pending.pop()
        for _, _, split, left, right in chart.kernel.hyperedges(*part, ALL):
            if (edges := edges + 3) > limits.MAX_FOREST_EDGES:
                raise too_large("edges in a forest", limits.MAX_FOREST_EDGES, "ask for the best trees instead")
            for child in ((left, start, split), (right, split, end)):
                if child[0] != NONE and child not in seen:
                    seen.add(child)
                    pending.append(child)
