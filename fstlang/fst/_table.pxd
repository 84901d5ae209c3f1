# Reading and building arc tables. The layout is described in fstlang/fst/table.py.

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libcpp.algorithm cimport is_sorted, sort
from libcpp.vector cimport vector

from fstlang.base._buffers cimport as_bytes, data_of

cdef extern from *:
    """
    struct Arc {
        int upper, lower, target;
        float weight;
        bool operator<(const Arc& other) const {
            if (upper != other.upper) return upper < other.upper;
            if (lower != other.lower) return lower < other.lower;
            if (weight != other.weight) return weight < other.weight;
            return target < other.target;
        }
    };
    static inline Arc make_arc(int upper, int lower, int target, float weight) {
        return Arc{upper, lower, target, weight + 0.0f};  // adding zero turns -0 into 0
    }
    """
    ctypedef struct Arc:
        int upper
        int lower
        int target
        float weight
    Arc make_arc(int upper, int lower, int target, float weight) noexcept nogil

cdef enum:
    EPSILON = 0
    IDENTITY = 1
    UNKNOWN = 2
    FIRST_SYMBOL = 3
    SIZE_BETWEEN_CHECKS = 100000

cdef struct View:
    int states
    const int* offsets
    const Arc* arcs
    const float* finals

cdef cppclass Builder:
    vector[int] ends
    vector[Arc] arcs
    vector[float] finals
    size_t next_check


cdef inline View view_of(object table) except *:
    cdef View view
    offsets, arcs, finals = table.raw
    view.states = len(finals) // sizeof(float)
    view.offsets = <const int*>data_of(offsets)
    view.arcs = <const Arc*>data_of(arcs)
    view.finals = <const float*>data_of(finals)
    return view


cdef inline bint is_final(const View* view, int state) noexcept nogil:
    return view.finals[state] != INFINITY


cdef inline bint is_epsilon(const Arc* arc) noexcept nogil:
    return arc.upper == EPSILON and arc.lower == EPSILON


cdef inline bint is_epsilon_or_flag(int label, int flags_end) noexcept nogil:
    """Whether a label reads nothing: epsilon, or one of the flags, which are the first symbols."""
    return label == EPSILON or FIRST_SYMBOL <= label < flags_end


cdef inline int check_size(size_t states, size_t arcs) except -1:
    """Refuse a machine past the limits, and let Ctrl-C through."""
    PyErr_CheckSignals()
    from fstlang.base import limits
    if states > <size_t>limits.MAX_STATES:
        raise limits.too_large("states", limits.MAX_STATES)
    if arcs > <size_t>limits.MAX_ARCS:
        raise limits.too_large("arcs", limits.MAX_ARCS)
    return 0


cdef inline int end_state(Builder* out, float final) except -1:
    """Close the next state over the arcs pushed since the last one, which are sorted and made distinct."""
    cdef size_t first = out.ends.back() if out.ends.size() else 0
    cdef size_t kept = first + 1, index
    cdef Arc* arcs = out.arcs.data()
    if out.arcs.size() > kept:
        if not is_sorted(out.arcs.begin() + first, out.arcs.end()):
            sort(out.arcs.begin() + first, out.arcs.end())
        for index in range(first + 1, out.arcs.size()):
            if (arcs[index].target != arcs[kept - 1].target or arcs[index].upper != arcs[kept - 1].upper
                    or arcs[index].lower != arcs[kept - 1].lower):
                arcs[kept] = arcs[index]
                kept += 1
        out.arcs.resize(kept)
    if not out.ends.size():
        out.next_check = SIZE_BETWEEN_CHECKS
    out.ends.push_back(out.arcs.size())
    out.finals.push_back(final + <float>0)
    if out.arcs.size() + out.ends.size() > out.next_check:
        out.next_check = out.arcs.size() + out.ends.size() + SIZE_BETWEEN_CHECKS
        check_size(out.ends.size(), out.arcs.size())
    return 0


cdef inline tuple finish(Builder* out):
    out.ends.insert(out.ends.begin(), 0)
    return (
        as_bytes(out.ends.data(), out.ends.size() * sizeof(int)),
        as_bytes(out.arcs.data(), out.arcs.size() * sizeof(Arc)),
        as_bytes(out.finals.data(), out.finals.size() * sizeof(float)),
    )


cdef cppclass Incoming:
    # The arcs into state s are those numbered arcs[offsets[s]:offsets[s + 1]], leaving sources[...] likewise.
    vector[int] offsets
    vector[int] sources
    vector[int] arcs


cdef inline int find_incoming(const View* view, Incoming* incoming, bint with_arcs) except -1:
    cdef int state, index, place, total = view.offsets[view.states]
    incoming.offsets.assign(view.states + 2, 0)
    incoming.sources.resize(total)
    if with_arcs:
        incoming.arcs.resize(total)
    for index in range(total):
        incoming.offsets[view.arcs[index].target + 2] += 1
    for state in range(view.states):
        incoming.offsets[state + 2] += incoming.offsets[state + 1]
    for state in range(view.states):
        for index in range(view.offsets[state], view.offsets[state + 1]):
            place = incoming.offsets[view.arcs[index].target + 1]
            incoming.offsets[view.arcs[index].target + 1] = place + 1
            incoming.sources[place] = state
            if with_arcs:
                incoming.arcs[place] = index
    return 0


cdef inline int find_postorder(const View* view, vector[int]* order) except -1:
    """All the states, in the order in which depth-first search leaves them."""
    cdef vector[int] next_arc = vector[int](view.states, -1), stack
    cdef int root, state, target
    for root in range(view.states):
        if next_arc[root] < 0:
            next_arc[root] = view.offsets[root]
            stack.push_back(root)
        while stack.size():
            state = stack.back()
            if next_arc[state] == view.offsets[state + 1]:
                order.push_back(state)
                stack.pop_back()
                continue
            target = view.arcs[next_arc[state]].target
            next_arc[state] += 1
            if next_arc[target] < 0:
                next_arc[target] = view.offsets[target]
                stack.push_back(target)
    return 0


cdef inline tuple renumbered(const View* view, const int* block, int blocks):
    """The machine with one state for each block, numbered breadth first. Block -1 is dropped.

    A deterministic machine thereby gets a numbering that depends on its shape alone.
    """
    cdef Builder out
    cdef vector[int] number = vector[int](blocks, -1)
    cdef vector[int] queue
    cdef size_t head = 0
    cdef int state, index
    cdef Arc arc
    if block[0] < 0:
        end_state(&out, INFINITY)
        return finish(&out)
    out.arcs.reserve(view.offsets[view.states])
    number[block[0]] = 0
    queue.push_back(0)
    while head < queue.size():
        state = queue[head]
        head += 1
        for index in range(view.offsets[state], view.offsets[state + 1]):
            arc = view.arcs[index]
            if block[arc.target] >= 0:
                if number[block[arc.target]] < 0:
                    number[block[arc.target]] = queue.size()
                    queue.push_back(arc.target)
                arc.target = number[block[arc.target]]
                out.arcs.push_back(arc)
        end_state(&out, view.finals[state])
    return finish(&out)
