"""Strongly connected components of any table, by Kosaraju's algorithm (Sharir 1981). Linear."""

from libcpp.vector cimport vector

from fstlang.base._buffers cimport as_bytes
from fstlang.fst._table cimport Incoming, View, find_incoming, find_postorder, view_of


def strong_components(table):
    """For each state, one state that stands for its component."""
    cdef View view = view_of(table)
    cdef Incoming incoming
    cdef vector[int] stack, finished, component = vector[int](view.states, -1)
    cdef int root, state, index
    find_postorder(&view, &finished)
    find_incoming(&view, &incoming, False)
    while finished.size():
        root = finished.back()
        finished.pop_back()
        stack.push_back(root)
        while stack.size():
            state = stack.back()
            stack.pop_back()
            if component[state] < 0:
                component[state] = root
                for index in range(incoming.offsets[state], incoming.offsets[state + 1]):
                    stack.push_back(incoming.sources[index])
    return as_bytes(component.data(), 4 * component.size())
