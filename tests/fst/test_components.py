import networkx as nx
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import fstlang
from fstlang.fst.algebra._connect import strong_components


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=14))
def test_components_against_networkx(arcs):
    graph = nx.MultiDiGraph()
    graph.add_nodes_from(range(8))
    graph.add_edges_from(arcs, label="a")
    machine = fstlang.Machine.from_networkx(graph, start=0, finals=range(8))
    component = np.frombuffer(strong_components(machine.table), np.int32)
    found = {frozenset(np.flatnonzero(component == one).tolist()) for one in component}
    assert found == set(map(frozenset, nx.strongly_connected_components(machine)))
