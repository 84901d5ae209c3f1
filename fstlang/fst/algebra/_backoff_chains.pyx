"""Telling a back-off model by its shape, in linear time."""

from libcpp.vector cimport vector

from fstlang.fst._table cimport View, is_epsilon, view_of


def backoff_chains(table):
    """How many states begin two weighted epsilon arcs in a row; or -1 if any weight is negative."""
    cdef View view = view_of(table)
    cdef vector[int] shorter = vector[int](view.states, -1)
    cdef int state, at, chains = 0
    for state in range(view.states):
        if view.finals[state] < 0:
            return -1
        for at in range(view.offsets[state], view.offsets[state + 1]):
            if view.arcs[at].weight < 0:
                return -1
            if view.arcs[at].weight > 0 and is_epsilon(view.arcs + at):
                shorter[state] = view.arcs[at].target
    for state in range(view.states):
        chains += shorter[state] >= 0 and shorter[shorter[state]] >= 0
    return chains
