"""Reading the numbers and machines of an lttoolbox binary, in linear time. Damage raises ValueError."""

from libc.math cimport INFINITY, fabs, ldexp
from libc.stdint cimport int32_t, uint32_t
from libcpp.vector cimport vector

from fstlang.base._buffers cimport as_bytes, data_of
from fstlang.fst._table cimport EPSILON, SIZE_BETWEEN_CHECKS, Builder, check_size, end_state, finish, make_arc

from fstlang.base.limits import MAX_WEIGHT

cdef uint32_t CONTINUED = 1 << 26  # marks the upper part of a number that is written as two


cdef class Reader:
    cdef bytes data
    cdef const unsigned char* start
    cdef size_t size
    cdef double heaviest
    cdef public size_t at

    def __init__(self, bytes data):
        self.data, self.size, self.at = data, len(data), 0
        self.start = <const unsigned char*>data_of(data)
        self.heaviest = MAX_WEIGHT

    cpdef int number(self) except -1:
        """Big-endian, with the count of further bytes in the first two bits."""
        if self.at >= self.size:
            raise ValueError
        cdef int value = self.start[self.at] & 63
        cdef size_t end = self.at + 1 + (self.start[self.at] >> 6), at
        if end > self.size:
            raise ValueError
        for at in range(self.at + 1, end):
            value = value << 8 | self.start[at]
        self.at = end
        return value

    cpdef int count(self) except -1:
        """Of things that take a byte or more, so that a wrong one reserves no memory."""
        cdef int value = self.number()
        if <size_t>value > self.size - self.at:
            raise ValueError
        return value

    def numbers(self, size_t count):
        cdef vector[int] values
        while values.size() < count:
            values.push_back(self.number())
        return as_bytes(values.data(), 4 * count)

    cdef int32_t signed_number(self) except? -1:
        cdef uint32_t value = self.number()
        return <int32_t>(value if value < CONTINUED else value << 26 | <uint32_t>self.number())

    cdef float weight(self) except? -1:
        cdef double mantissa = ldexp(self.signed_number(), -30)
        cdef double value = ldexp(mantissa, self.signed_number())
        if not fabs(value) <= self.heaviest:
            raise ValueError
        return <float>value

    def machine(self, pairs, bint is_weighted):
        """`pairs` holds two labels for each of the file's pairs. A new start state leads to the file's."""
        cdef const int* labels = <const int*>data_of(pairs)
        cdef size_t pair_count = len(pairs) // 2, pair, state = 0, states, arcs, target, index
        cdef size_t start = self.number()
        cdef vector[size_t] ends
        cdef vector[float] end_weights, finals
        cdef Builder out
        cdef float weight
        for index in range(self.count()):
            state += self.number()
            ends.push_back(state)
            end_weights.push_back(self.weight() if is_weighted else 0)
        states = self.count()
        check_size(states, 0)
        if not states:  # lttoolbox counts no state in a machine without arcs
            end_state(&out, INFINITY)
            return finish(&out)
        if start >= states or state >= states:
            raise ValueError
        finals.assign(states, INFINITY)
        for index in range(ends.size()):
            finals[ends[index]] = end_weights[index]
        out.arcs.push_back(make_arc(EPSILON, EPSILON, start + 1, 0))
        end_state(&out, INFINITY)
        for state in range(states):
            pair = 0
            arcs = self.count()
            if arcs > SIZE_BETWEEN_CHECKS:
                check_size(0, out.arcs.size() + arcs)
            for index in range(arcs):
                pair += self.number()
                target = (state + self.number()) % states
                weight = self.weight() if is_weighted else 0
                if pair >= pair_count:
                    raise ValueError
                out.arcs.push_back(make_arc(labels[2 * pair], labels[2 * pair + 1], target + 1, weight))
            end_state(&out, finals[state])
        return finish(&out)
