"""Sets of places as the bits of an integer: making them, listing them, and going between words and their readings.

Each operation takes time in proportion to the places that it finds, and one step for every 64 others.
"""

from libc.stdint cimport uint8_t, uint64_t
from libcpp.vector cimport vector

from fstlang.base._buffers cimport as_bytes

cdef int[64] BIT_OF  # by the top six bits of a power of two times a de Bruijn sequence
cdef uint64_t DE_BRUIJN = 0x03F79D71B4CB0A89
cdef int bit
for bit in range(64):
    BIT_OF[(DE_BRUIJN << bit) >> 58] = bit


cdef vector[size_t] listed(object bits, size_t size) except *:
    """The places below `size`, in order."""
    cdef size_t at, count = (max(bits.bit_length(), size) + 63) // 64
    cdef bytes data = bits.to_bytes(8 * count, "little")
    cdef const unsigned char* byte = data
    cdef vector[size_t] places
    cdef uint64_t word
    places.reserve(bits.bit_count())
    for at in range(count):
        word = (
            <uint64_t>byte[0] | <uint64_t>byte[1] << 8 | <uint64_t>byte[2] << 16 | <uint64_t>byte[3] << 24
            | <uint64_t>byte[4] << 32 | <uint64_t>byte[5] << 40 | <uint64_t>byte[6] << 48 | <uint64_t>byte[7] << 56
        )
        byte += 8
        while word:
            places.push_back(64 * at + BIT_OF[((word & (~word + 1)) * DE_BRUIJN) >> 58])
            word &= word - 1
    while not places.empty() and places.back() >= size:
        places.pop_back()
    return places


cdef inline void add(vector[uint8_t]& flags, size_t place) noexcept:
    flags[place >> 3] |= 1 << (place & 7)


cdef object number_of(vector[uint8_t]& flags):
    return int.from_bytes(as_bytes(flags.data(), flags.size()), "little")


def places_in(bits):
    return listed(bits, bits.bit_length())


cdef class Index:
    """Where each distinct item of a list stands."""

    cdef readonly dict items  # each with its last place
    cdef vector[Py_ssize_t] earlier  # for each place, the one before it with the same item, or -1

    def __init__(self, items):
        self.items = {}
        for item in items:
            self.earlier.push_back(self.items.get(item, -1))
            self.items[item] = self.earlier.size() - 1

    def bits(self, items):
        cdef vector[uint8_t] flags = vector[uint8_t](self.earlier.size() // 8 + 1)
        cdef Py_ssize_t place
        for item in items:
            place = self.items.get(item, -1)
            while 0 <= place < <Py_ssize_t>self.earlier.size():
                add(flags, place)
                place = self.earlier[place]
        return number_of(flags)


cdef class Layout:
    """The members of some groups, numbered in one row. A group may be empty."""

    cdef vector[size_t] starts, owners

    def __init__(self, groups):
        for group in groups:
            self.starts.push_back(self.owners.size())
            self.owners.resize(self.owners.size() + len(group), self.starts.size() - 1)
        self.starts.push_back(self.owners.size())

    def groups(self, members):
        """Those that have one of the members."""
        cdef vector[uint8_t] flags = vector[uint8_t](self.starts.size() // 8 + 1)
        cdef size_t member
        for member in listed(members, self.owners.size()):
            add(flags, self.owners[member])
        return number_of(flags)

    def members(self, groups):
        cdef vector[uint8_t] flags = vector[uint8_t](self.owners.size() // 8 + 1)
        cdef size_t group, member
        for group in listed(groups, self.starts.size() - 1):
            for member in range(self.starts[group], self.starts[group + 1]):
                add(flags, member)
        return number_of(flags)

    def firsts(self, members):
        """Of those in each group."""
        cdef vector[uint8_t] flags = vector[uint8_t](self.owners.size() // 8 + 1)
        cdef size_t member, free = 0
        for member in listed(members, self.owners.size()):
            if member >= free:
                add(flags, member)
                free = self.starts[self.owners[member] + 1]
        return number_of(flags)

    def group_of_each(self, members):
        cdef size_t member
        return [self.owners[member] for member in listed(members, self.owners.size())]
