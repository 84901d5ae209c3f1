"""Whole words of a grammar that use a given part of it."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator

import networkx as nx

from fstlang.base.diagnostics import FstlangError
from fstlang.base.symbols import Flag, is_reserved
from fstlang.fst.algebra.paths import Pair, random_pairs
from fstlang.fst.explore import reachable
from fstlang.fst.transducer import Transducer
from fstlang.language import syntax
from fstlang.language.build import Build
from fstlang.language.syntax import Definition, Node
from fstlang.workbench.samples import SHORT_WALK, SHOWN, TRIES, oddness


class WordSampler:
    """A compiled machine does not record its parts, so an analysis is spelt out by a walk over the syntax tree.

    The walk is random, but steered through the part. It ignores flags and filters, so lookup confirms each result.
    """

    def __init__(self, build: Build) -> None:
        self.build = build
        self.random = random.Random(0)
        self.uses: nx.DiGraph[Node] = nx.DiGraph()
        self.uses.add_node(build.chosen)
        nodes: list[Node] = reachable([build.chosen], _parts)
        self.uses.add_edges_from((node, part) for node in nodes for part in _parts(node))
        self._networks: dict[syntax.Network, nx.MultiDiGraph[str]] = {}
        self._distances: dict[tuple[syntax.Network, frozenset[str]], dict[str, int]] = {}
        self._walks: dict[Node, Iterator[Pair]] = {}
        self._steer: set[Node] = set()
        self._entry: int | None = None

    def through(self, parts: list[Node], entry: int | None = None, count: int = SHOWN) -> list[Pair]:
        """Words that use one of the parts; with `entry`, that entry of the one lexicon given."""
        model = self.build.compiler.model(self.build.chosen)
        parts = [part for part in parts if part in self.uses]
        if not (parts and isinstance(model, Transducer)):
            return []
        self.random.seed(0)
        self._walks.clear()
        found: dict[str, Pair] = {}
        for _ in range(max(TRIES, count)):
            part = self.random.choice(parts)
            self._steer, self._entry = {part, *nx.ancestors(self.uses, part)}, entry
            try:
                analysis = self._spell(self.build.chosen)
            except (FstlangError, RecursionError):
                continue
            for word, weight in model.generator.weighted(analysis, 1):
                found[analysis] = Pair(analysis, word, weight)
            if len(found) >= 5 * count:
                break
        ranked = sorted(found.values(), key=lambda pair: (oddness(pair)[:2], len(pair.upper)))
        # The very shortest tend to have one and the same ending.
        return ranked[:: max(1, len(ranked) // (count * 3 // 2))][:count]

    def _spell(self, node: Node, *, steered: bool = True) -> str:
        steered = steered and node in self._steer
        parts = _parts(node)
        lead = next((part for part in parts if steered and part in self._steer), None)
        match node:
            case syntax.Entries() if node.uppers:
                is_pinned = steered and self._entry is not None
                upper = node.uppers[self._entry or 0] if is_pinned else self.random.choice(node.uppers)
                inventory = node.inventory or self.build.compiler.evaluator.inventory
                return _without_flags(inventory.split(upper))
            case syntax.Symbols():
                return _without_flags(node.symbols)
            case syntax.FlagUse():
                return ""
            case syntax.Network():
                return "".join(self._spell(link, steered=link is lead) for link in self._route(node, lead))
            case syntax.Operation() if node.operator.role == "sequence":
                return "".join(self._spell(part, steered=part is lead) for part in parts)
            case syntax.Operation() if parts and node.operator.role in ("choice", "preference"):
                return self._spell(lead or self.random.choice(parts), steered=steered)
            case syntax.Repeat():
                copies = max(node.least, bool(lead), self.random.randrange(2) if node.most != 0 else 0)
                return "".join(self._spell(node.operand, steered=steered and not copy) for copy in range(copies))
        if parts:
            return self._spell(parts[0], steered=steered)
        if node not in self._walks:
            self._walks[node] = random_pairs(self.build.compiler.evaluator.table(node), 0, SHORT_WALK // 5)
        if (pair := next(self._walks[node], None)) is None:
            raise FstlangError("this part holds nothing")
        return pair.upper

    def _route(self, network: syntax.Network, via: Node | None) -> list[syntax.Link]:
        ends = frozenset(network.finals)
        if not isinstance(via, syntax.Link):
            return self._path(network, network.start, ends)
        before = self._path(network, network.start, frozenset([via.source]))
        return [*before, via, *self._path(network, via.destination, ends)]

    def _path(self, network: syntax.Network, state: str, goals: frozenset[str]) -> list[syntax.Link]:
        if network not in self._networks:
            graph = self._networks[network] = nx.MultiDiGraph()
            graph.add_nodes_from(network.states)
            graph.add_edges_from((link.source, link.destination, {"link": link}) for link in network.links)
        graph = self._networks[network]
        if (network, goals) not in self._distances:
            layers = nx.bfs_layers(graph.reverse(copy=False), list(goals))
            self._distances[network, goals] = {near: far for far, layer in enumerate(layers) for near in layer}
        distance = self._distances[network, goals]
        if state not in distance:
            raise FstlangError("no word goes on from here")
        path: list[syntax.Link] = []
        while True:
            farthest = len(distance) if len(path) < SHORT_WALK else distance[state]
            leaving = (data["link"] for *_, data in graph.out_edges(state, data=True))
            links = [link for link in leaving if distance.get(link.destination, farthest) < farthest]
            if not links or (state in goals and self.random.random() < 0.5):
                return path
            path.append(self.random.choices(links, [_commonness(link) for link in links])[0])
            state = path[-1].destination


def _without_flags(symbols: Iterable[str]) -> str:
    return "".join(symbol for symbol in symbols if not (is_reserved(symbol) or Flag.parse(symbol)))


def _commonness(link: syntax.Link) -> float:
    """Favours the large classes of stems, but not so much that a word is always a noun."""
    return float(len(link.label.uppers) ** 0.5) if isinstance(link.label, syntax.Entries) and link.label.uppers else 1


def _parts(node: Node) -> list[Node]:
    """What a node's analyses are put together from. Other nodes are sampled as a machine."""
    match node:
        case Definition():
            return [node.body]
        case syntax.Name(target=Definition() as target):
            return [target]
        case syntax.Link():
            return [node.label]
        case syntax.Network():
            return list(node.links)
        case syntax.Repeat() | syntax.Weighted():
            return [node.operand]
        case syntax.Operation() if node.operator.role in ("sequence", "choice", "preference"):
            return list(node.operands)
        case syntax.Operation() if node.operator.keeps_analyses:
            return list(node.operands[:1])
    return []
