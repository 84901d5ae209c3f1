"""Check the invariants that all other kernels rely on. The caller checks that there is an offset for each state."""

from libc.math cimport INFINITY

from fstlang.base._guards cimport is_in_range
from fstlang.fst._table cimport IDENTITY, Arc, View, view_of

cdef extern from *:
    bint is_before "std::less<Arc>()"(const Arc&, const Arc&)


def is_valid(table, unsigned labels):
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
