"""A table's properties, each found in one linear pass. Only `is_valid` may be given a table that is not valid."""

from libc.math cimport INFINITY
from libcpp.vector cimport vector

from fstlang.base._guards cimport is_in_range
from fstlang.fst._table cimport EPSILON, IDENTITY, UNKNOWN, Arc, View, is_final, view_of

cdef extern from *:
    bint is_before "std::less<Arc>()"(const Arc&, const Arc&)


def properties(table):
    """Whether it is weighted, an acceptor, has an epsilon arc, and is open on the upper side and on the lower."""
    cdef View view = view_of(table)
    cdef bint weighted = False, changes = False, has_epsilons = False, open_above = False, open_below = False
    cdef int index
    cdef const Arc* arc
    for index in range(view.states):
        weighted |= is_final(&view, index) & (view.finals[index] != 0)
    for index in range(view.offsets[view.states]):
        arc = view.arcs + index
        weighted |= arc.weight != 0
        changes |= (arc.upper != arc.lower) | (arc.upper == UNKNOWN)
        has_epsilons |= (arc.upper | arc.lower) == EPSILON
        open_above |= <unsigned>(arc.upper - IDENTITY) <= UNKNOWN - IDENTITY
        open_below |= <unsigned>(arc.lower - IDENTITY) <= UNKNOWN - IDENTITY
    return weighted, not changes, has_epsilons, open_above, open_below


def labels_on(table, bint lower, int labels):
    """The labels that occur on one side."""
    cdef View view = view_of(table)
    cdef vector[char] occurs = vector[char](labels, False)
    cdef int index
    for index in range(view.offsets[view.states]):
        occurs[(&view.arcs[index].upper)[lower]] = True
    return [index for index in range(labels) if occurs[index]]


def is_valid(table, unsigned labels):
    """The invariants that all other kernels rely on. The caller checks that each state has an offset."""
    cdef View view = view_of(table)
    cdef int state, index, arcs = len(table.raw[1]) // sizeof(Arc)
    cdef const Arc* arc
    if view.offsets[0] != 0 or view.offsets[view.states] != arcs:
        return False
    for state in range(view.states):
        if not view.offsets[state] <= view.offsets[state + 1] <= arcs:
            return False
        if not (is_in_range(view.finals[state]) or view.finals[state] == INFINITY):
            return False
        for index in range(view.offsets[state], view.offsets[state + 1]):
            arc = &view.arcs[index]
            if <unsigned>arc.upper >= labels or <unsigned>arc.lower >= labels or not 0 <= arc.target < view.states:
                return False
            if (arc.upper == IDENTITY) != (arc.lower == IDENTITY) or not is_in_range(arc.weight):
                return False
            if index > view.offsets[state] and is_before(arc[0], view.arcs[index - 1]):
                return False
    return True
