"""Turning a graph that a user built in networkx into an arc table."""

from __future__ import annotations

import json
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from numbers import Real
from typing import TypeVar
from urllib.parse import unquote

import networkx as nx

from fstlang.base import limits
from fstlang.base.diagnostics import FstlangError
from fstlang.base.model import Record
from fstlang.base.symbols import ANY_UNKNOWN, IDENTITY, SAME_UNKNOWN, UNKNOWN, Flag, is_reserved
from fstlang.fst.algebra.optimization import trim
from fstlang.fst.atoms import numbered
from fstlang.fst.table import Arc, ArcTable

Node = TypeVar("Node", bound=Hashable)

_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False, "": False}


def _attributes(graph: nx.Graph[Node]) -> list[Record]:
    return [data for _, data in graph.nodes(data=True)] + [data for _, _, data in graph.edges(data=True)]


def _without_dot_quotes(graph: nx.Graph[Node]) -> nx.Graph[Node]:
    """DOT has only texts, and pydot hands them on with their quotes. Graphviz's own writer leaves out empty ones."""
    if not all(isinstance(value, str) for data in _attributes(graph) for value in data.values()):
        return graph
    graph = nx.MultiDiGraph(graph)
    for data in _attributes(graph):
        for name, text in data.items():
            if len(text) > 1 and text[0] == text[-1] == '"':
                data[name] = text[1:-1].replace('\\"', '"')
        if "weight" in data and "label" not in data:
            data.update({"upper": "", "lower": "", **data})
    return graph


def _marked(graph: nx.Graph[Node], name: str) -> list[Node]:
    found = []
    for node, data in graph.nodes(data=True):
        value = data.get(name)
        if isinstance(value, str) and value.lower() not in _TRUTHS:
            raise FstlangError(f"the node {node!r} has {name}={value!r}", hint="make it true or false")
        if _TRUTHS[value.lower()] if isinstance(value, str) else value:
            found.append(node)
    return found


def _weight(value: object, owner: str) -> float:
    if isinstance(value, str):
        with suppress(ValueError):
            value = float(value)
    if not isinstance(value, Real) or not abs(float(value)) <= limits.MAX_WEIGHT:
        raise FstlangError(
            f"{owner} has the weight {value!r}", hint=f"a weight is a number within ±{limits.MAX_WEIGHT:g}"
        )
    return float(value)


def _symbol(text: object, owner: str) -> str:
    if not isinstance(text, str) or is_reserved(text):
        raise FstlangError(
            f"{owner} has the label {text!r}", hint='give it `label`, or `upper` and `lower`; "" is empty'
        )
    flag = Flag.parse(text)
    return flag.symbol if flag else text


def _sides(data: Mapping[str, object], owner: str) -> tuple[str, str]:
    upper, lower = (_symbol(data.get(side, data.get("label")), owner) for side in ("upper", "lower"))
    if (upper == SAME_UNKNOWN) != (lower == SAME_UNKNOWN):
        raise FstlangError(f"{owner} has {SAME_UNKNOWN} on one side only", hint=f"there, write {ANY_UNKNOWN}")
    return upper, lower


def table_of_graph(graph: nx.Graph[Node], start: Node | None, finals: Iterable[Node] | None) -> ArcTable:
    if not isinstance(graph, nx.Graph):
        raise TypeError(f"expected a networkx graph, not {type(graph).__name__}")
    if not graph.is_directed():
        raise FstlangError("the graph has no direction", hint="build an nx.MultiDiGraph or an nx.DiGraph")
    graph = _without_dot_quotes(graph)
    starts = _marked(graph, "start") if start is None else [start]
    if len(starts) != 1:
        raise FstlangError(f"the graph has {len(starts)} start nodes", hint="give one node start=True, or pass start=")
    ends = _marked(graph, "final") if finals is None else list(finals)
    if not ends and finals is None and graph.number_of_edges():
        raise FstlangError("the graph has no final node", hint="give some node final=True, or pass finals=")
    if missing := [node for node in (*starts, *ends) if node not in graph]:
        raise FstlangError(f"the graph has no node {missing[0]!r}")
    state_of = {node: state for state, node in enumerate(dict.fromkeys([*starts, *graph]))}
    edges = []
    for source, target, data in graph.edges(data=True):
        owner = f"the edge {source!r} -> {target!r}"
        edges.append((state_of[source], state_of[target], _sides(data, owner), _weight(data.get("weight", 0), owner)))
    # A copy of a machine remembers its alphabet, in JSON so that graph formats can hold it,
    # which says what its unknown symbols leave out.
    listed = graph.graph.get("alphabet", ())
    known = {_symbol(symbol, "the alphabet") for symbol in (json.loads(listed) if isinstance(listed, str) else listed)}
    excluded = (symbol for _, data in graph.nodes(data=True) for symbol in str(data.get("excluded", "")).split())
    known |= {_symbol(unquote(symbol), "the alphabet") for symbol in excluded}
    alphabet, label_of = numbered(known.union(*(sides for _, _, sides, _ in edges)) - {SAME_UNKNOWN, ANY_UNKNOWN})
    label_of |= {SAME_UNKNOWN: IDENTITY, ANY_UNKNOWN: UNKNOWN}
    rows: list[list[Arc]] = [[] for _ in state_of]
    for here, there, (upper, lower), weight in edges:
        rows[here].append((label_of[upper], label_of[lower], there, weight))
    weights = {state_of[end]: _weight(graph.nodes[end].get("final_weight", 0), f"the node {end!r}") for end in ends}
    return trim(ArcTable.from_rows(alphabet, rows, weights))
