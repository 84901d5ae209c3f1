# An error model, and its costs laid out for one typed word. All costs are negative natural logarithms.

cimport cython
from libc.stdint cimport uint64_t
from libcpp.vector cimport vector

cdef enum:
    NOTHING = 0  # as a letter; as a context, any letter
    EDGE = 1
    LONGEST_CHANGE = 3

cdef enum:
    INSERT
    DELETE
    SUBSTITUTE
    TRANSPOSE

cdef struct Adjustment:
    int intended
    float cost

cdef struct SubstringCost:
    # Several letters at once, as f for ph.
    float cost
    int typed_length
    int length
    int intended[3]
    bint only_at_start

cdef cppclass ChannelCosts:
    # Rows have a column for each intended letter. Place i lies before the typed letter i.
    int length
    int letters
    vector[int] typed
    vector[float] mistyped  # for typing letter i in place of another, or of NOTHING
    vector[float] omitted  # for leaving a letter out at place i
    vector[SubstringCost] changes  # cheapest first within a place
    vector[int] first_change  # by place, and one more
    vector[float] cheapest  # of all edits at a place

@cython.final
cdef class Channel:
    cdef int letters
    cdef float least_cost  # of any edit
    cdef float defaults[4][3]  # by operation, and by whether it lies inside the word, at its start or at its end
    cdef vector[uint64_t] adjustment_keys
    cdef vector[Adjustment] adjustments
    cdef vector[uint64_t] change_keys
    cdef vector[SubstringCost] changes

    cdef void fill_row(self, float* row, int typed, int left, int right) noexcept nogil
    cdef int add_changes(self, ChannelCosts* costs, int place) except -1 nogil
    cdef int lay_out(self, ChannelCosts* costs) except -1 nogil
    cdef double forward_cost(self, ChannelCosts* costs, const int* intended, int length,
                             double negligible) except? -1 nogil
