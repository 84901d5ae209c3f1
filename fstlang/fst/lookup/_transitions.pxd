cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libcpp.vector cimport vector

from fstlang.base._interning cimport Keys, Sequences, pair_key, start_of
from fstlang.fst._table cimport Arc
from fstlang.fst.lookup._index cimport Index, InputStep
from fstlang.fst.lookup._paths cimport Results

cdef extern from *:
    """
    struct Arrival {
        int state, values, member, piece;
        bool operator<(const Arrival& other) const {
            if (state != other.state) return state < other.state;
            if (values != other.values) return values < other.values;
            return member != other.member ? member < other.member : piece < other.piece;
        }
    };
    """
    ctypedef struct Arrival:
        int state
        int values
        int member  # of the subset that it came from
        int piece

cdef enum:
    # In place of a subset, how a word ends. The last is for too many paths, or a loop.
    ACCEPTED = -1
    REJECTED = -2
    NEEDS_LATTICE = -3
    FORK = -1

cdef struct Budgets:  # see lookup.py
    size_t visits
    int epsilons
    size_t piece_bytes
    size_t bytes
    size_t paths
    size_t path_bytes
    int64_t steps
    int64_t steps_per_letter

cdef struct Transition:
    uint64_t key  # the letter plus one, and the subset; 0 in a free slot
    int target
    uint32_t edges  # one for each member of the target

cdef struct Backpointer:
    int member  # in a FORK, how far on its edges lie; another FORK ends them
    int piece

cdef struct Emission:
    # What is written, and paid, from just after one letter to just after the next.
    uint32_t end  # in `texts`
    uint32_t length
    int64_t weight  # in millionths

cdef struct Visit:
    int state
    int values
    int piece
    int position
    int epsilons
    bint in_doubt

cdef struct Range:
    int first
    int end  # -1 if they are too many

cdef struct Word:
    int first  # of its letters
    int at  # the last letter read
    int subset  # in the end, ACCEPTED, REJECTED or NEEDS_LATTICE

cdef struct Choice:
    const Backpointer* edge
    int at
    size_t written
    int64_t weight

@cython.final
cdef class Transitions:
    cdef Index index
    cdef object steps_of_letter
    cdef Budgets most
    cdef size_t spent
    cdef int folding_mark  # the piece that a path writes where it reads a capital as a small letter; or 0
    cdef vector[InputStep] steps
    cdef vector[int] first_steps  # by letter
    cdef vector[Transition] slots
    cdef size_t filled
    cdef int shift
    cdef Sequences subsets, settings
    cdef Sequences edges  # many transitions have the same ones, which then stay in the cache
    cdef vector[Backpointer] made
    cdef vector[Emission] pieces
    cdef vector[char] texts
    cdef Keys extensions
    cdef vector[int] extended
    cdef Sequences closures  # state, flag values and letter
    cdef vector[Range] closure_ranges
    cdef vector[Arrival] closure_arrivals
    cdef vector[Visit] visits
    cdef vector[Arrival] arrivals
    cdef vector[const Arc*] arcs
    cdef vector[int] members, scratch
    cdef vector[uint32_t] trail  # beside the letters: the edges of the transition taken
    cdef vector[Choice] branches
    cdef vector[char] written

    cdef size_t size(self) noexcept nogil
    cdef Transition* add_transition(self, int subset, int letter) except NULL nogil
    cdef int follow(self, vector[int]* letters, Word* words, int count, int farthest) except -1 nogil
    cdef bint add_paths(self, const Word* word, Results* paths) except -1 nogil


cdef inline uint64_t key_of(int subset, int letter) noexcept nogil:
    return pair_key(letter + 1, subset)


cdef inline size_t home_of(uint64_t key, int shift) noexcept nogil:
    return (key * 0x9E3779B97F4A7C15ULL) >> shift


cdef inline Transition* slot_of(Transitions self, uint64_t key) noexcept nogil:
    cdef size_t place = home_of(key, self.shift)
    while self.slots[place].key != key and self.slots[place].key:
        place = (place + 1) & (self.slots.size() - 1)
    return &self.slots[place]


cdef inline int members_of(Transitions self, int subset, const int** items) noexcept nogil:
    """How many there are. `items` comes with room for one, and is left at their states and flag values in turn."""
    if subset < self.index.view.states:
        (<int*>items[0])[0], (<int*>items[0])[1] = subset, 0
        return 1
    subset -= self.index.view.states
    items[0] = &self.subsets.items[start_of(&self.subsets, subset)]
    return (self.subsets.ends[subset] - start_of(&self.subsets, subset)) // 2
