"""What lookup needs beside the table in order to read one side of it. The arcs stay where they are. Linear."""

cimport cython
from libcpp.algorithm cimport is_sorted, sort

from fstlang._kernels.guards cimport spend
from fstlang._kernels.interning cimport intern_key
from fstlang._kernels.lookahead cimport find_next_labels
from fstlang._kernels.table cimport IDENTITY, UNKNOWN, pair_key, view_of

cdef enum:
    HAS_OPEN_ARC = 1
    FOLLOWS_OPEN_ARC = 2


cdef int find_open_states(Index self) except -1:
    cdef vector[int] pending
    cdef int state, at
    self.open_states.resize(self.view.states)
    for state in range(self.view.states):
        for at in range(self.view.offsets[state], self.view.offsets[state + 1]):
            if self.view.arcs[at].upper in (IDENTITY, UNKNOWN):
                self.open_states[state] = HAS_OPEN_ARC
                pending.push_back(self.view.arcs[at].target)
    while pending.size():
        state = pending.back()
        pending.pop_back()
        if self.open_states[state] != FOLLOWS_OPEN_ARC:
            self.open_states[state] = FOLLOWS_OPEN_ARC
            for at in range(self.view.offsets[state], self.view.offsets[state + 1]):
                pending.push_back(self.view.arcs[at].target)
    return 0


@cython.final
cdef class Index:
    def __init__(self, table, bint reads_lower, list flags, int features, bint is_open_above, int wildcard):
        cdef vector[uint64_t] order
        cdef uint64_t entry
        cdef int state, at
        cdef size_t spent = 0
        self.table = table
        self.view = view_of(table)
        self.reads_lower = reads_lower
        self.flags_end = len(flags)
        self.features = features
        self.wildcard = wildcard
        if is_open_above:
            find_open_states(self)
        for operator_, feature, value in flags:
            self.flags.push_back(FlagTest(ord(operator_), feature, value))
        find_next_labels(&self.view, reads_lower, self.flags_end, 64, &self.ahead)
        for state in range(self.view.states):
            if self.view.offsets[state + 1] - self.view.offsets[state] > WIDE:
                order.clear()
                for at in range(self.view.offsets[state], self.view.offsets[state + 1]):
                    order.push_back(pair_key(label_read(self, self.view.arcs + at), at))
                spend(&spent, order.size())
                if not is_sorted(order.begin(), order.end()):
                    sort(order.begin(), order.end())
                intern_key(&self.wide_states, state)
                self.wide_starts.push_back(self.wide_arcs.size())
                for entry in order:
                    self.wide_arcs.push_back(<int>entry)
