# Hash tables that number keys 0, 1, 2, ... in the order first seen.
# Open addressing with linear probing, never more than half full, so an operation takes expected constant time.

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcmp, memcpy
from libcpp.vector cimport vector

cdef struct Slot:
    uint32_t hash
    int number  # plus one, so that zero means empty

cdef cppclass Keys:
    vector[uint64_t] keys
    vector[Slot] slots

cdef cppclass Sequences:
    vector[int] items
    vector[size_t] ends
    vector[Slot] slots


cdef inline uint64_t mix(uint64_t value) noexcept nogil:
    value *= 0x9E3779B97F4A7C15ULL
    return value ^ value >> 32


cdef inline uint64_t pair_key(int high, int low) noexcept nogil:
    return <uint64_t><unsigned>high << 32 | <unsigned>low


cdef inline int float_bits(float value) noexcept nogil:
    cdef int bits
    memcpy(&bits, &value, 4)
    return bits


cdef inline int grow(vector[Slot]* slots) except -1 nogil:
    cdef vector[Slot] old
    cdef size_t index, place, mask
    old.swap(slots[0])
    slots.resize(max(old.size() * 2, <size_t>16))
    mask = slots.size() - 1
    for index in range(old.size()):
        if old[index].number:
            place = old[index].hash & mask
            while slots[0][place].number:
                place = (place + 1) & mask
            slots[0][place] = old[index]
    return 0


cdef inline size_t place_of_key(Keys* table, uint64_t key, uint32_t hash) noexcept nogil:
    cdef size_t mask = table.slots.size() - 1, place = hash & mask
    while table.slots[place].number:
        if table.slots[place].hash == hash and table.keys[table.slots[place].number - 1] == key:
            break
        place = (place + 1) & mask
    return place


cdef inline int find_key(Keys* table, uint64_t key) noexcept nogil:
    """The key's number, or -1."""
    if not table.slots.size():
        return -1
    return table.slots[place_of_key(table, key, <uint32_t>mix(mix(key)))].number - 1


cdef inline int intern_key(Keys* table, uint64_t key) except -1 nogil:
    if table.keys.size() * 2 >= table.slots.size():
        grow(&table.slots)
    cdef uint32_t hash = <uint32_t>mix(mix(key))
    cdef Slot* slot = &table.slots[place_of_key(table, key, hash)]
    if not slot.number:
        table.keys.push_back(key)
        slot.hash = hash
        slot.number = table.keys.size()
    return slot.number - 1


cdef inline size_t start_of(Sequences* table, int number) noexcept nogil:
    return table.ends[number - 1] if number else 0


cdef inline int intern_sequence(Sequences* table, const int* items, size_t length) except -1 nogil:
    """`items` must not point into the table."""
    if table.ends.size() * 2 >= table.slots.size():
        grow(&table.slots)
    cdef uint64_t mixed = length + (<uint64_t>items[length - 1] << 32 if length & 1 else 0), two
    cdef size_t index, start
    for index in range(length // 2):
        memcpy(&two, items + 2 * index, 8)
        mixed = mix(mix(two) + mixed)
    cdef uint32_t hash = <uint32_t>mix(mixed)
    cdef size_t mask = table.slots.size() - 1, place = hash & mask
    cdef int number
    while table.slots[place].number:
        if table.slots[place].hash == hash:
            number = table.slots[place].number - 1
            start = start_of(table, number)
            if table.ends[number] - start == length and not (length and memcmp(&table.items[start], items, 4 * length)):
                return number
        place = (place + 1) & mask
    table.items.insert(table.items.end(), items, items + length)
    table.ends.push_back(table.items.size())
    table.slots[place].hash = hash
    table.slots[place].number = table.ends.size()
    return table.ends.size() - 1


cdef inline void clear_sequences(Sequences* table) noexcept nogil:
    table.items.clear()
    table.ends.clear()
    table.slots.clear()
