"""What lookup needs beside the table in order to read one side of it. The arcs stay where they are. Linear."""

cimport cython
from libcpp.algorithm cimport is_sorted, sort

from fstlang.base._guards cimport spend
from fstlang.base._interning cimport intern_key, pair_key
from fstlang.fst._lookahead cimport find_next_labels
from fstlang.fst._table cimport EPSILON, IDENTITY, UNKNOWN, Arc, view_of

cdef enum:
    HAS_OPEN_ARC = 1
    FOLLOWS_OPEN_ARC = 2
    MOST_SILENT_ARCS = 32


cdef bint leads_silently(Index self, int state, int goal, int* budget) noexcept:
    """Whether arcs that read nothing on the upper side soon lead there."""
    cdef int at
    if state == goal:
        return True
    for at in range(self.view.offsets[state], self.view.offsets[state + 1]):
        budget[0] -= 1
        if budget[0] < 0 or self.view.arcs[at].upper != EPSILON:
            break
        if leads_silently(self, self.view.arcs[at].target, goal, budget):
            return True
    return False


cdef int find_open_states(Index self, const unsigned char* is_long_letter) except -1:
    """Where the upper side takes free text: at and after an arc for any symbol, or a loop over one long letter."""
    cdef vector[int] pending
    cdef int state, at, budget
    cdef const Arc* arc
    for state in range(self.view.states):
        for at in range(self.view.offsets[state], self.view.offsets[state + 1]):
            arc, budget = self.view.arcs + at, MOST_SILENT_ARCS
            if arc.upper in (IDENTITY, UNKNOWN) or (
                is_long_letter[arc.upper] and leads_silently(self, arc.target, state, &budget)
            ):
                self.open_states.resize(self.view.states)
                self.open_states[state] = HAS_OPEN_ARC
                pending.push_back(arc.target)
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
    def __init__(self, table, bint reads_lower, list flags, int features, bytes is_long_letter, int wildcard):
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
        if is_long_letter is not None:
            find_open_states(self, is_long_letter)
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

    @property
    def takes_free_text(self):
        return not self.open_states.empty()
