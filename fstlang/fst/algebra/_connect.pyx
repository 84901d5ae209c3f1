"""Connection, or trimming: drop the states that lie on no path from the start to a final state. Linear."""

from libcpp.vector cimport vector

from fstlang.fst._table cimport Incoming, View, find_incoming, is_final, renumbered, view_of


def trim(table):
    cdef View view = view_of(table)
    cdef Incoming incoming
    cdef vector[int] kept = vector[int](view.states, -1)
    cdef vector[int] stack
    cdef int state, index, source
    find_incoming(&view, &incoming, False)
    for state in range(view.states):
        if is_final(&view, state):
            kept[state] = state
            stack.push_back(state)
    while stack.size():
        state = stack.back()
        stack.pop_back()
        for index in range(incoming.offsets[state], incoming.offsets[state + 1]):
            source = incoming.sources[index]
            if kept[source] < 0:
                kept[source] = source
                stack.push_back(source)
    return renumbered(&view, kept.data(), view.states)
