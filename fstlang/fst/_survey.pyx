"""What one pass over a table tells of it."""

from libcpp.vector cimport vector

from fstlang.fst._table cimport EPSILON, IDENTITY, UNKNOWN, Arc, View, is_final, view_of


def survey(table):
    """Whether it is weighted, an acceptor, has an empty arc, and is open on the upper side and on the lower."""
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
