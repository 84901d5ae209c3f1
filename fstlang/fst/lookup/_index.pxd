# Finding the arcs of a state that read a label, and obeying flags. Here an epsilon arc is one that reads nothing.

cimport cython
from libc.stdint cimport uint64_t
from libcpp.vector cimport vector

from fstlang.base._interning cimport Keys, Sequences, find_key, intern_sequence, start_of
from fstlang.fst._lookahead cimport END_BIT, bit_of
from fstlang.fst._table cimport EPSILON, IDENTITY, UNKNOWN, Arc, View, is_epsilon_or_flag

cdef enum:
    BLOCKED = 0x7FFFFFFF
    END = -1  # the label that follows a word
    WIDE = 48  # a state with more arcs than this gets a binary search, not a scan

cdef struct FlagTest:
    char operator_
    int feature
    int value  # 0 for none; for operator E, the other feature

cdef struct InputStep:
    # One symbol of the input. A position is the index of the first step that leaves it.
    int source
    int target
    int label
    int text  # its spelling, which an arc for any symbol copies
    bint is_shorter  # than the longest match
    bint ends_segment
    bint is_folded  # it reads a capital as its small letter

@cython.final
cdef class Index:
    cdef object table
    cdef View view
    cdef bint reads_lower
    cdef int flags_end
    cdef int features
    cdef int wildcard  # a label besides IDENTITY that copies what it reads, or -1
    cdef vector[FlagTest] flags  # by label
    cdef vector[uint64_t] ahead  # by state
    cdef vector[char] is_free_text  # where the upper side takes free text; empty if there are none
    cdef Keys wide_states
    cdef vector[int] wide_starts
    cdef vector[int] wide_arcs  # their arcs, in order of the label read


cdef inline int label_read(Index index, const Arc* arc) noexcept nogil:
    cdef int label = (&arc.upper)[index.reads_lower]
    return IDENTITY if label == UNKNOWN else label


cdef inline int label_written(Index index, const Arc* arc) noexcept nogil:
    return (&arc.upper)[not index.reads_lower]


cdef inline bint copies_input(Index index, const Arc* arc) noexcept nogil:
    return arc.upper == arc.lower and (arc.upper == IDENTITY or arc.upper == index.wildcard)


cdef inline int doubt_after(Index index, const Arc* arc, const InputStep* step, bint in_doubt) noexcept nogil:
    """Whether the path is in doubt after the arc, or -1 if it is dropped. This keeps a digraph whole in free text.

    Otherwise the rule `"ch" -> "č"` would also copy c and h. Generating drops any split but the longest match. Parsing
    cannot see the upper side yet: such a path is in doubt until an arc changes something, and is dropped if it copies
    the rest of the segment.
    """
    cdef bint reads = not is_epsilon_or_flag(label_read(index, arc), index.flags_end)
    if reads and step.is_shorter and index.is_free_text.size() and index.is_free_text[arc.target]:
        if not index.reads_lower:
            return -1
        in_doubt = True
    if not in_doubt or arc.upper != arc.lower or arc.upper == UNKNOWN:
        return 0
    return -1 if reads and step.ends_segment else 1


cdef inline uint64_t ahead_bit(int label) noexcept nogil:
    return END_BIT if label == END else bit_of(label)


cdef inline int find_arcs(Index index, int state, int label, vector[const Arc*]* found) except -1 nogil:
    """The arcs that read the label, and the epsilon arcs after which it may be read."""
    cdef const Arc* arcs = index.view.arcs
    cdef int first = index.view.offsets[state], count = index.view.offsets[state + 1] - first, at, read, low, half
    cdef uint64_t bit = ahead_bit(label)
    cdef const int* order
    found.clear()
    if count <= WIDE:
        for at in range(first, first + count):
            read = label_read(index, arcs + at)
            if read == label or is_epsilon_or_flag(read, index.flags_end) and index.ahead[arcs[at].target] & bit:
                found.push_back(arcs + at)
        return 0
    order = &index.wide_arcs[index.wide_starts[find_key(&index.wide_states, state)]]
    low = 0
    while low < count and label_read(index, arcs + order[low]) < index.flags_end:
        read = label_read(index, arcs + order[low])
        if read == label or read != IDENTITY and index.ahead[arcs[order[low]].target] & bit:
            found.push_back(arcs + order[low])
        low += 1
    at = count - low
    while at:
        half = at >> 1
        if label_read(index, arcs + order[low + half]) < label:
            low, at = low + half + 1, at - half - 1
        else:
            at = half
    while low < count and label_read(index, arcs + order[low]) == label:
        found.push_back(arcs + order[low])
        low += 1
    return 0


cdef inline int after_flag(const FlagTest* flag, const int* values) noexcept nogil:
    """The feature's value after the flag, or BLOCKED. A value of -v means "anything but v"."""
    cdef int now = values[flag.feature]
    cdef bint passes
    if flag.operator_ == b"P":
        return flag.value
    if flag.operator_ == b"N":
        return -flag.value
    if flag.operator_ == b"C":
        return 0
    if flag.operator_ == b"U":
        return flag.value if now == 0 or now == flag.value or now < 0 and now != -flag.value else BLOCKED
    if flag.operator_ == b"E":
        passes = now == values[flag.value]
    else:
        passes = (now == flag.value if flag.value else now != 0) == (flag.operator_ == b"R")
    return now if passes else BLOCKED


cdef inline int values_after(Index index, int label, Sequences* settings, int values, vector[int]* scratch) except -2 nogil:
    """The number in `settings` of all the features' values after an epsilon arc, or -1 if it is blocked."""
    if label == EPSILON:
        return values
    cdef const FlagTest* flag = &index.flags[label]
    cdef int* now = &settings.items[start_of(settings, values)]
    cdef int value = after_flag(flag, now)
    if value == BLOCKED or value == now[flag.feature]:
        return -1 if value == BLOCKED else values
    scratch.assign(now, now + index.features)
    scratch[0][flag.feature] = value
    return intern_sequence(settings, scratch.data(), index.features)
