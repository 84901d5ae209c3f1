"""Renumber a table for a larger alphabet. Arcs for unknown symbols gain twins for the newly known ones."""

from libcpp.algorithm cimport inplace_merge, is_sorted, sort
from libcpp.vector cimport vector

from fstlang.base._guards cimport WORK_BETWEEN_SIGNALS
from fstlang.fst._table cimport IDENTITY, UNKNOWN, Arc, Builder, View, check_size, end_state, finish, make_arc, view_of


def widen(table, vector[int] label_of, int first_ordinary, int labels):
    cdef View view = view_of(table)
    cdef Builder out
    cdef vector[Arc] twins
    cdef int state, index, label, other
    cdef size_t first, middle, next_check = WORK_BETWEEN_SIGNALS
    cdef Arc arc
    cdef vector[char] is_old = vector[char](labels, False)
    cdef vector[int] newly_known
    for label in label_of:
        is_old[label] = True
    for label in range(first_ordinary, labels):
        if not is_old[label]:
            newly_known.push_back(label)
    out.arcs.reserve(view.offsets[view.states])
    for state in range(view.states):
        first = out.arcs.size()
        twins.clear()
        for index in range(view.offsets[state], view.offsets[state + 1]):
            arc = view.arcs[index]
            arc.upper = label_of[arc.upper]
            arc.lower = label_of[arc.lower]
            out.arcs.push_back(arc)
            if twins.size() > next_check:  # one state alone may outgrow the limits
                next_check = twins.size() + WORK_BETWEEN_SIGNALS
                check_size(0, twins.size())
            if arc.upper == IDENTITY:
                for label in newly_known:
                    twins.push_back(make_arc(label, label, arc.target, arc.weight))
            if arc.upper == UNKNOWN:
                for label in newly_known:
                    twins.push_back(make_arc(label, arc.lower, arc.target, arc.weight))
            if arc.lower == UNKNOWN:
                for label in newly_known:
                    twins.push_back(make_arc(arc.upper, label, arc.target, arc.weight))
            if arc.upper == UNKNOWN and arc.lower == UNKNOWN:
                check_size(0, twins.size() + newly_known.size() * newly_known.size())
                for label in newly_known:
                    for other in newly_known:
                        if label != other:
                            twins.push_back(make_arc(label, other, arc.target, arc.weight))
        if twins.size():
            if not is_sorted(twins.begin(), twins.end()):
                sort(twins.begin(), twins.end())
            middle = out.arcs.size()
            out.arcs.insert(out.arcs.end(), twins.begin(), twins.end())
            inplace_merge(out.arcs.begin() + first, out.arcs.begin() + middle, out.arcs.end())
        end_state(&out, view.finals[state])
    return finish(&out)
