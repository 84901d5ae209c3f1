"""Eliminating all flags at once, as lookup obeys them on the upper side: the product of a machine and its settings.

A state forgets each feature that no path from it tests before setting it (a liveness analysis, as in compilers).
Time is that of the product, which is exponential in the features at worst.
"""

from libc.stdint cimport uint64_t
from libcpp.vector cimport vector

from fstlang.base._interning cimport Keys, Sequences, intern_key, intern_sequence, pair_key, start_of
from fstlang.fst._table cimport (
    EPSILON, FIRST_SYMBOL, Arc, Builder, Incoming, View, end_state, find_incoming, finish, make_arc, view_of,
)
from fstlang.fst.lookup._index cimport BLOCKED, FlagTest, after_flag


cdef inline uint64_t bit_of(int feature) noexcept:
    return <uint64_t>1 << feature if feature < 64 else 0  # further features are never forgotten


cdef int find_live(const View* view, const vector[FlagTest]& flags, vector[uint64_t]* live) except -1:
    cdef Incoming incoming
    cdef vector[int] pending = range(view.states)
    cdef int state, at, label, source
    cdef uint64_t needed
    find_incoming(view, &incoming, True)
    live.assign(view.states, 0)
    while pending.size():
        state = pending.back()
        pending.pop_back()
        for at in range(incoming.offsets[state], incoming.offsets[state + 1]):
            needed, label, source = live[0][state], view.arcs[incoming.arcs[at]].upper, incoming.sources[at]
            if FIRST_SYMBOL <= label < <int>flags.size():
                if flags[label].operator_ in b"PNC":
                    needed &= ~bit_of(flags[label].feature)
                else:
                    needed |= bit_of(flags[label].feature)
                if flags[label].operator_ == b"E":
                    needed |= bit_of(flags[label].value)
            if needed & ~live[0][source]:
                live[0][source] |= needed
                pending.push_back(source)
    return 0


def unfold(table, list tests, int features, size_t most_arcs):
    """An arc with a flag becomes an epsilon arc, or goes. `tests` is by label. None if it outgrows `most_arcs`."""
    cdef View view = view_of(table)
    cdef vector[FlagTest] flags
    cdef vector[uint64_t] live
    cdef vector[int] values = vector[int](features)
    cdef Sequences settings
    cdef Keys states
    cdef Builder out
    cdef Arc arc
    cdef size_t head = 0
    cdef int state, setting, following, at, feature, value
    cdef bint is_flag
    for operator_, feature, value in tests:
        flags.push_back(FlagTest(ord(operator_), feature, value))
    find_live(&view, flags, &live)
    intern_key(&states, pair_key(0, intern_sequence(&settings, values.data(), features)))
    while head < states.keys.size():
        state, setting = states.keys[head] >> 32, <int>states.keys[head]
        head += 1
        for at in range(view.offsets[state], view.offsets[state + 1]):
            arc, following = view.arcs[at], setting
            is_flag = FIRST_SYMBOL <= arc.upper < <int>flags.size()
            if is_flag or live[arc.target] != live[state]:
                for feature in range(features):
                    values[feature] = settings.items[start_of(&settings, setting) + feature]
                if is_flag:
                    value = after_flag(&flags[arc.upper], values.data())
                    if value == BLOCKED:
                        continue
                    values[flags[arc.upper].feature] = value
                    arc.upper = arc.lower = EPSILON
                for feature in range(min(features, 64)):
                    if not live[arc.target] & bit_of(feature):
                        values[feature] = 0
                following = intern_sequence(&settings, values.data(), features)
            following = intern_key(&states, pair_key(arc.target, following))
            out.arcs.push_back(make_arc(arc.upper, arc.lower, following, arc.weight))
        if out.arcs.size() > most_arcs or settings.items.size() > 4 * most_arcs:
            return None
        end_state(&out, view.finals[state])
    return finish(&out)
