"""Arc sorting: arcs in any order become a table. Sources must be states. Linear, plus sorting each state's arcs."""

from libc.math cimport INFINITY
from libcpp.vector cimport vector

from fstlang.base._buffers cimport data_of
from fstlang.fst._table cimport Arc, Builder, end_state, finish, make_arc


def from_rows(rows, finals):
    """From each state's arcs as (upper, lower, target, weight), and the weights of the final states."""
    cdef Builder out
    for state, row in enumerate(rows):
        for upper, lower, target, weight in row:
            out.arcs.push_back(make_arc(upper, lower, target, weight))
        end_state(&out, finals.get(state, INFINITY))
    return finish(&out)


def pack(sources, arcs, finals):
    cdef const int* source = <const int*>data_of(sources)
    cdef const Arc* arc = <const Arc*>data_of(arcs)
    cdef const float* final = <const float*>data_of(finals)
    cdef int states = len(finals), total = len(sources), state, index
    cdef vector[int] first = vector[int](states, -1)
    cdef vector[int] following = vector[int](total)
    cdef Builder out
    out.arcs.reserve(total)
    for index in range(total - 1, -1, -1):
        following[index] = first[source[index]]
        first[source[index]] = index
    for state in range(states):
        index = first[state]
        while index >= 0:
            out.arcs.push_back(make_arc(arc[index].upper, arc[index].lower, arc[index].target, arc[index].weight))
            index = following[index]
        end_state(&out, final[state])
    return finish(&out)
