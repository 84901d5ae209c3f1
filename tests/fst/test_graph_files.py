"""Every graph that fstlang gives goes through the file formats of networkx."""

import json
import pickle
from pathlib import Path

import networkx as nx
import pytest
from brute import machines, relation
from hypothesis import given, settings

import fstlang
from fstlang.fst.transducer import Transducer

FORMATS = {
    "GraphML": (nx.write_graphml, nx.read_graphml),
    "GEXF": (nx.write_gexf, nx.read_gexf),
    "JSON": (
        lambda graph, path: Path(path).write_text(json.dumps(nx.node_link_data(graph, edges="edges"), allow_nan=False)),
        lambda path: nx.node_link_graph(json.loads(Path(path).read_text()), edges="edges"),
    ),
    "DOT by pydot": (nx.nx_pydot.write_dot, nx.nx_pydot.read_dot),
    "DOT by Graphviz": (nx.nx_agraph.write_dot, nx.nx_agraph.read_dot),
}


@pytest.fixture(params=FORMATS)
def read_back(request, tmp_path):
    write, read = FORMATS[request.param]

    def through_a_file(graph):
        write(graph, str(tmp_path / "graph"))
        return read(str(tmp_path / "graph"))

    return through_a_file


@pytest.mark.parametrize(
    "source",
    [
        'define A = ""',
        'symbols <n> +N True\ndefine A = "1":"" "True" " " "<n>" "":"+N" ("é"<1.5>)* [:,"<>&#]',
        'define A = [^a"% ] "b":"c"',
        'rules R { r: "a" -> "b" / _ "c" }',
        'define A = capitals("ab")',
    ],
)
def test_a_machine_comes_back_the_same(read_back, source):
    machine = fstlang.compile(source)
    assert fstlang.Machine.from_networkx(read_back(machine)).equivalent(machine)


@settings(max_examples=15)
@given(machines(cyclic=True) | machines(flags=True))
def test_any_machine_comes_back_the_same(read_back, table):
    back = fstlang.Machine.from_networkx(read_back(fstlang.Machine(Transducer(table))))
    assert relation(back.table, 2) == relation(table, 2)


def test_dot_that_a_person_wrote(here):
    dot = 'digraph { a [start=true]; b [final="yes"]; a -> b [label="x y", weight=2]; b -> b [label=z] }'
    for read in nx.nx_pydot.read_dot, nx.nx_agraph.read_dot:
        assert fstlang.Machine.from_networkx(read(here("a.dot", dot))).best(2)[1] == ("x yz", "x yz", 2)
    with pytest.raises(fstlang.FstlangError, match="'b' has final='perhaps'"):
        fstlang.Machine.from_networkx(nx.nx_pydot.read_dot(here("a.dot", dot.replace("yes", "perhaps"))))


@pytest.mark.parametrize("chance", ["", "[0.5]"])
def test_rules_and_forests_keep_their_shape(read_back, chance):
    rules = ['S -> A[n=?x] head:"b" A[n=?x]', 'S -> S "," S', 'A[n=1] -> "a"', 'A[n=1] -> ""']
    grammar = fstlang.compile("grammar G {\n" + "".join(f"{rule} {chance}\n" for rule in rules) + "}")
    for graph in grammar.rule_graph(), grammar.forest("a b , b , b a"), grammar.forest("a"):
        back = read_back(graph)
        assert (len(back), back.size()) == (len(graph), graph.size())
        assert nx.is_isomorphic(nx.DiGraph(back), nx.DiGraph(graph))


def test_a_forests_lists_are_in_its_plain_attributes_too():
    forest = pickle.loads(pickle.dumps(fstlang.compile('grammar G {\n S -> S S | "a"\n}').forest("a a a")))
    plain = forest.copy()
    assert [node for node, is_root in plain.nodes(data="root") if is_root] == forest.graph["roots"]
    ways = {way: children for way, children in forest.nodes(data="children") if children}
    assert len(ways) == 7
    for way, children in ways.items():
        assert sorted(plain[way], key=lambda child: plain[way][child]["position"]) == children
