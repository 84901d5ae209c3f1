"""The tables of HFST's binaries: OpenFst's vectors, and optimized lookup (Silfverberg and Lindén 2009).

In the table of transitions, a state is a row that says whether it is final, and then its arcs, those that read nothing
first. A state that reads several symbols is also in the index: a row for finality, and then one for each symbol, which
points to its arcs. Those sparse rows overlap (Tarjan and Yao 1979), so one counts only if it names its symbol.
The readers take linear time. They trust nothing, and damage raises ValueError.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy
from libcpp.algorithm cimport sort
from libcpp.vector cimport vector

from fstlang.base._buffers cimport as_bytes, data_of
from fstlang.base._guards cimport spend
from fstlang.base._interning cimport pair_key
from fstlang.fst._table cimport (
    SIZE_BETWEEN_CHECKS, Arc, Builder, View, check_size, end_state, finish, is_epsilon_or_flag, is_final, make_arc,
    view_of,
)

cdef packed struct IndexRow:
    uint16_t symbol
    uint32_t target

cdef packed struct Transition:
    uint16_t upper
    uint16_t lower
    uint32_t target
    float weight

cdef packed struct VectorState:
    float final
    int64_t arcs

cdef packed struct VectorArc:
    int upper
    int lower
    float weight
    int target

cdef uint16_t NO_SYMBOL = 0xFFFF
cdef uint32_t NO_TARGET = 0xFFFFFFFFU
cdef uint32_t TRANSITIONS = 0x80000000U  # a target from here on is a row of the transitions, and else of the index
cdef size_t MOST_TRIES = 32  # words of 64 places; holes further back are left to smaller states


cdef inline uint64_t bits_from(const uint64_t* words, size_t place) noexcept:
    cdef size_t word = place >> 6, shift = place & 63
    return words[word] >> shift | words[word + 1] << 1 << (63 - shift)


cdef size_t first_fit(vector[uint64_t]* taken, const int* offsets, size_t count, size_t word, size_t reach) except? 0:
    """Takes the first place from that word on with every offset free. It tries 64 places at once."""
    cdef uint64_t blocked
    cdef size_t at, place
    while True:
        if taken.size() < word + reach // 64 + 3:
            taken.resize(2 * (word + reach // 64 + 3))
        blocked = 0
        for at in range(count):
            blocked |= bits_from(taken.data(), 64 * word + offsets[at])
            if not ~blocked:
                break
        if ~blocked:
            break
        word += 1
    place = 64 * word
    while blocked & 1:
        blocked >>= 1
        place += 1
    for at in range(count):
        taken[0][(place + offsets[at]) >> 6] |= <uint64_t>1 << ((place + offsets[at]) & 63)
    return place


def write_lookup_tables(table, numbers, int flags_end, size_t symbols):
    """The index and the transitions. `numbers` has the file's number for each label."""
    cdef View view = view_of(table)
    cdef const int* number = <const int*>data_of(numbers)
    cdef vector[Transition] rows
    cdef vector[IndexRow] index
    cdef vector[uint32_t] address = vector[uint32_t](view.states), first_rows
    cdef vector[int] offsets  # of each state's rows in the index
    cdef vector[size_t] starts = vector[size_t](1)
    cdef vector[uint64_t] indexed, taken
    cdef const Arc* arc
    cdef int state, at, offset, is_silent
    cdef size_t count, place, entry, word = 0, swept_for = 0, end = 0, spent = 0
    cdef uint64_t key
    rows.reserve(view.states + view.offsets[view.states] + 1)
    for state in range(view.states):
        address[state] = TRANSITIONS + rows.size()
        offsets.push_back(0)
        first_rows.push_back(NO_TARGET)
        if is_final(&view, state):
            rows.push_back(Transition(NO_SYMBOL, NO_SYMBOL, 1, view.finals[state]))
            memcpy(&first_rows[first_rows.size() - 1], view.finals + state, 4)
        else:
            rows.push_back(Transition(NO_SYMBOL, NO_SYMBOL, NO_TARGET, NO_TARGET))
        for is_silent in range(1, -1, -1):
            for at in range(view.offsets[state], view.offsets[state + 1]):
                arc = view.arcs + at
                if is_epsilon_or_flag(arc.upper, flags_end) == is_silent:
                    offset = 1 if is_silent else 1 + number[arc.upper]
                    if offset != offsets.back():
                        offsets.push_back(offset)
                        first_rows.push_back(TRANSITIONS + rows.size())
                    rows.push_back(Transition(number[arc.upper], number[arc.lower], arc.target, arc.weight))
        count = offsets.size() - starts.back()
        starts.push_back(offsets.size())
        if count > 2 or not state:  # the start comes first, and then the fullest
            indexed.push_back(pair_key(0x20000 - count if state else 0, state))
    rows.push_back(Transition(NO_SYMBOL, NO_SYMBOL, NO_TARGET, NO_TARGET))
    sort(indexed.begin(), indexed.end())
    for key in indexed:
        state = <int>key
        count = starts[state + 1] - starts[state]
        if 4 * count <= 3 * swept_for or count > swept_for:
            word, swept_for = 0, count
        place = first_fit(&taken, &offsets[starts[state]], count, word, symbols + 1)
        spend(&spent, count + place // 64 - word)
        word = max(word + MOST_TRIES, place // 64) - MOST_TRIES
        address[state], end = place, max(end, place)
    index.assign(end + symbols + 2, IndexRow(NO_SYMBOL, NO_TARGET))
    for key in indexed:
        state = <int>key
        for entry in range(starts[state], starts[state + 1]):
            index[address[state] + offsets[entry]] = IndexRow(<uint16_t>(offsets[entry] - 1), first_rows[entry])
    for entry in range(rows.size()):
        if rows[entry].upper != NO_SYMBOL:
            rows[entry].target = address[rows[entry].target]
    return (
        as_bytes(index.data(), index.size() * sizeof(IndexRow)),
        as_bytes(rows.data(), rows.size() * sizeof(Transition)),
    )


cdef class LookupReader:
    cdef const IndexRow* index
    cdef const char* transitions
    cdef const char* is_silent
    cdef size_t index_size, size, width, symbols, spare_arcs
    cdef vector[int] state_of  # for each row of the index, and then of the transitions
    cdef vector[uint32_t] pending
    cdef Builder out

    cdef Transition row(self, size_t at) noexcept:
        cdef Transition row = Transition(NO_SYMBOL, NO_SYMBOL, NO_TARGET, 0)
        if at < self.size:
            memcpy(&row, self.transitions + at * self.width, self.width)
        return row

    cdef int state_at(self, uint32_t target) except -1:
        cdef size_t place = target if target < TRANSITIONS else self.index_size + target - TRANSITIONS
        if place >= (self.index_size if target < TRANSITIONS else self.state_of.size()):
            raise ValueError
        if self.state_of[place] < 0:
            self.state_of[place] = self.pending.size()
            self.pending.push_back(target)
        return self.state_of[place]

    cdef int add_arcs(self, size_t at, bint of_one_symbol) except -1:
        cdef Transition first = self.row(at), row = first
        while row.upper != NO_SYMBOL:
            if row.upper >= self.symbols or row.lower >= self.symbols or not self.spare_arcs:
                raise ValueError
            if of_one_symbol and row.upper != first.upper:
                if not (self.is_silent[row.upper] and self.is_silent[first.upper]):
                    break
            self.out.arcs.push_back(make_arc(row.upper, row.lower, self.state_at(row.target), checked(row.weight)))
            self.spare_arcs -= 1
            at += 1
            row = self.row(at)
        return 0


cdef inline float checked(float weight) except? -1:
    """Arcs are sorted by weight too, which must therefore be a number."""
    if weight != weight:
        raise ValueError
    return weight


def read_lookup_tables(bytes index, bytes transitions, bint is_weighted, bytes is_silent):
    """The labels are the file's numbers."""
    cdef LookupReader reader = LookupReader()
    cdef vector[int] last_entry, entry_before
    cdef size_t at, head = 0
    cdef int entry
    cdef uint32_t target
    cdef Transition row
    cdef IndexRow finality
    cdef float final
    reader.index, reader.index_size = <const IndexRow*><const char*>index, len(index) // sizeof(IndexRow)
    reader.transitions, reader.width = transitions, 12 if is_weighted else 8
    reader.size = len(transitions) // reader.width
    reader.is_silent, reader.symbols = is_silent, len(is_silent)
    reader.spare_arcs = 2 * reader.size  # a sound file uses each row once
    reader.state_of.assign(reader.index_size + reader.size, -1)
    last_entry.assign(reader.index_size, -1)
    entry_before.resize(reader.index_size)
    for at in range(reader.index_size):
        if reader.index[at].symbol != NO_SYMBOL and reader.index[at].symbol < at:
            entry_before[at] = last_entry[at - 1 - reader.index[at].symbol]
            last_entry[at - 1 - reader.index[at].symbol] = at
    reader.state_at(0)
    while head < reader.pending.size():
        target, final = reader.pending[head], INFINITY
        head += 1
        if target >= TRANSITIONS:
            row = reader.row(target - TRANSITIONS)
            if row.upper == NO_SYMBOL and row.lower == NO_SYMBOL and row.target == 1:
                final = row.weight
            reader.add_arcs(<size_t>target - TRANSITIONS + 1, False)
        else:
            finality = reader.index[target]
            entry = last_entry[target]
            if finality.symbol == NO_SYMBOL and finality.target != NO_TARGET:
                target = finality.target if is_weighted else 0
                memcpy(&final, &target, 4)
            while entry >= 0:
                if <uint32_t>(reader.index[entry].target - TRANSITIONS) >= reader.size:
                    raise ValueError
                reader.add_arcs(reader.index[entry].target - TRANSITIONS, True)
                entry = entry_before[entry]
        end_state(&reader.out, final)
    return finish(&reader.out)


def read_vector_fst(data, int64_t states, int64_t start):
    """The table, with the file's labels and a new start state, and the count of bytes read."""
    cdef const char* bytes = <const char*>data_of(data)
    cdef size_t size = len(data), at = 0
    cdef Builder out
    cdef VectorState state
    cdef VectorArc arc
    cdef int64_t source, index
    if not 0 <= states <= <int64_t>(size // sizeof(VectorState)) or not -1 <= start < max(states, 1):
        raise ValueError
    check_size(states, 0)
    if states and start >= 0:
        out.arcs.push_back(make_arc(0, 0, start + 1, 0))
    end_state(&out, INFINITY)
    for source in range(states):
        if size - at < sizeof(VectorState):
            raise ValueError
        memcpy(&state, bytes + at, sizeof(VectorState))
        at += sizeof(VectorState)
        if <uint64_t>state.arcs > (size - at) // sizeof(VectorArc):
            raise ValueError
        if state.arcs > SIZE_BETWEEN_CHECKS:
            check_size(0, out.arcs.size() + state.arcs)
        for index in range(state.arcs):
            memcpy(&arc, bytes + at, sizeof(VectorArc))
            at += sizeof(VectorArc)
            if not 0 <= arc.target < states:
                raise ValueError
            if arc.weight != INFINITY:
                out.arcs.push_back(make_arc(arc.upper, arc.lower, arc.target + 1, checked(arc.weight)))
        end_state(&out, state.final)
    return finish(&out), at
