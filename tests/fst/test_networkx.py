import copy
import pickle

import networkx as nx
import numpy as np
import pytest
from brute import machines, relation
from hypothesis import given

import fstlang
from fstlang.fst.transducer import Transducer


@pytest.fixture
def machine():
    return fstlang.compile('define A = ("ca" [tr] | "dog":"dug"<2>) "s"?')


def test_it_is_a_frozen_multidigraph_over_the_same_arrays(machine):
    assert isinstance(machine, nx.MultiDiGraph)
    assert nx.is_frozen(machine)
    assert np.shares_memory(machine.table.arcs, machine.transducer.table.arcs)
    for change in (
        lambda: machine.add_edge(0, 1),
        lambda: machine.remove_node(0),
        machine.clear,
        lambda: machine.nodes[0].update(final=True),
        lambda: nx.set_edge_attributes(machine, 1, "weight"),
        lambda: machine.graph.update(name="other"),
    ):
        with pytest.raises(nx.NetworkXError, match="frozen"):
            change()


def test_networkx_algorithms_agree_with_a_plain_copy(machine):
    plain = machine.copy()
    assert type(plain) is nx.MultiDiGraph
    end = max(machine)
    for algorithm in (
        lambda graph: nx.shortest_path(graph, 0, end, weight="weight"),
        lambda graph: sorted(map(sorted, nx.strongly_connected_components(graph))),
        lambda graph: list(nx.topological_sort(graph)),
        lambda graph: sorted(graph.in_edges(end, keys=True)),
        lambda graph: dict(graph.degree),
        lambda graph: sorted(graph.reverse().edges),
        lambda graph: sorted(graph.reverse(copy=False).edges),
        lambda graph: sorted(graph.subgraph([0, 1, 2]).edges),
        lambda graph: sorted(graph.to_undirected().edges),
        lambda graph: nx.to_numpy_array(graph, weight=None).tolist(),
        lambda graph: (graph.number_of_edges(), graph.number_of_edges(0, 1), graph.size(), len(graph), "x" in graph),
        lambda graph: nx.node_link_data(graph, edges="edges"),
    ):
        assert algorithm(machine) == algorithm(plain)
    assert nx.is_isomorphic(machine, plain)


def test_operators_make_new_machines(machine):
    rule = fstlang.compile('rules R { r: "s" -> "z" / _ # }')
    cats = fstlang.compile('define A = "cats"')
    assert (machine @ rule).generate("dogs") == ["dugz"]
    assert (machine @ rule).invert().generate("dugz") == ["dogs"]
    assert (machine & cats).best(5) == [("cats", "cats", 0)]
    assert (machine - cats).parse_many(["cats", "cat"]) == [[], ["cat"]]
    assert (cats | rule).generate("cats") == ["cats", "catz"]
    assert (cats + cats).mirror().accepts("stacstac")
    assert (~cats).accepts("ŋ", "ŋ")
    assert cats.cross(cats.repeat(2, 2)).project("lower").equivalent(cats + cats)
    assert machine.generate("dogs") == ["dugs"]
    with pytest.raises(TypeError):
        machine @ 1


def test_it_survives_pickling_and_copying(machine):
    for twin in (pickle.loads(pickle.dumps(machine)), copy.deepcopy(machine)):
        assert twin.parse_weighted("dugs") == [("dogs", 2)]


@given(machines(cyclic=True) | machines(flags=True))
def test_a_copy_converts_back(table):
    plain = fstlang.Machine(Transducer(table)).copy()
    assert relation(fstlang.Machine.from_networkx(plain).table, 2) == relation(table, 2)


def test_a_graph_built_by_hand_converts():
    graph = nx.MultiDiGraph()
    graph.add_edge("s", "t", label="b")
    graph.add_edge("t", "t", upper="a", lower="", weight=0.5)
    assert fstlang.Machine.from_networkx(graph, start="s", finals=["t"]).generate_weighted("baa") == [("b", 1)]
    with pytest.raises(fstlang.FstlangError, match="0 start nodes"):
        fstlang.Machine.from_networkx(graph)
    graph.add_edge("t", "s")
    with pytest.raises(fstlang.FstlangError, match="'t' -> 's' has the label None"):
        fstlang.Machine.from_networkx(graph, start="s", finals=["t"])


def test_graphml_keeps_an_open_machine(tmp_path):
    nx.write_graphml(fstlang.compile('define A = [^a] "b":"c"'), tmp_path / "a.graphml")
    back = fstlang.Machine.from_networkx(nx.read_graphml(tmp_path / "a.graphml"))
    assert back.generate_many(["xb", "ab"]) == [["xc"], []]


def test_operands_share_their_symbols():
    nouns, cat = fstlang.load("nouns"), fstlang.compile('define A = "cat+N+PL"')
    assert (cat @ nouns).best(2) == [("cat+N+PL", "cats", 0)]
    assert (nouns | cat).generate("cat+N+PL") == ["cats", "cat+N+PL"]
    assert ((cat + cat) | nouns).accepts("cat+N+PL" * 2)
    with pytest.raises(fstlang.FstlangError, match="one symbol to one of these machines"):
        fstlang.from_bytes(fstlang.to_bytes(cat)) | nouns
