# What was written for recent inputs. It is emptied when full, so its memory is constant.

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcmp, memcpy
from libcpp.vector cimport vector

from fstlang.base._interning cimport mix
from fstlang.base._memory cimport prefetch
from fstlang.base._output cimport Output, put, room_for

cdef enum:
    SLOTS = 1 << 17
    MEMO_BYTES = 1 << 23

cdef struct MemoSlot:
    uint32_t hash
    uint32_t start  # of its record, plus one: two lengths, the key and the value

cdef struct Remembered:
    uint32_t start  # in `records`
    uint32_t length

cdef cppclass Memo:
    vector[MemoSlot] slots
    Output records
    size_t count


cdef inline int forget(Memo* memo) except -1:
    memo.slots.assign(SLOTS, MemoSlot(0, 0))
    memo.records.used = memo.count = 0
    return 0


cdef inline bint is_full(Memo* memo) noexcept:
    return memo.count >= SLOTS // 2 or memo.records.used >= MEMO_BYTES


cdef inline uint32_t hash_of(const char* key, size_t length) noexcept:
    cdef uint64_t mixed = length, eight = 0
    cdef uint32_t first, last
    cdef size_t at = 0
    if length >= 8:
        while at + 8 < length:
            memcpy(&eight, key + at, 8)
            mixed, at = mix(mixed + eight), at + 8
        memcpy(&eight, key + length - 8, 8)
    elif length >= 4:
        memcpy(&first, key, 4)
        memcpy(&last, key + length - 4, 4)
        eight = <uint64_t>first << 32 | last
    elif length:
        eight = <unsigned char>key[0] << 24 | <unsigned char>key[length >> 1] << 16 | <unsigned char>key[length - 1] << 8
    return <uint32_t>mix(mix(mixed + eight))


cdef inline uint32_t announce(Memo* memo, const char* key, size_t length) noexcept:
    """The key's hash. Its slot starts on its way from memory; `fetch` does the same for its record."""
    cdef uint32_t hash = hash_of(key, length)
    prefetch(&memo.slots[hash & (SLOTS - 1)])
    return hash


cdef inline void fetch(Memo* memo, uint32_t hash) noexcept:
    cdef const char* record = memo.records.bytes.data() + memo.slots[hash & (SLOTS - 1)].start
    prefetch(record)
    prefetch(record + 64)


cdef inline bint recall(Memo* memo, uint32_t hash, const char* key, size_t length, Remembered* value) noexcept:
    cdef uint32_t place = hash & (SLOTS - 1)
    cdef uint32_t[2] lengths
    cdef const char* record
    while memo.slots[place].start:
        if memo.slots[place].hash == hash:
            record = memo.records.bytes.data() + memo.slots[place].start - 1
            memcpy(lengths, record, 8)
            if lengths[0] == length and not memcmp(record + 8, key, length):
                value.start, value.length = memo.slots[place].start + 7 + length, lengths[1]
                return True
        place = (place + 1) & (SLOTS - 1)
    return False


cdef inline const char* text_of(Memo* memo, Remembered value) noexcept:
    return memo.records.bytes.data() + value.start


cdef inline int remember(
    Memo* memo, uint32_t hash, const char* key, size_t length, const char* value, size_t value_length
) except -1:
    """Nothing happens if it is full."""
    if is_full(memo):
        return 0
    cdef uint32_t place = hash & (SLOTS - 1)
    cdef uint32_t[2] lengths
    lengths[0], lengths[1] = length, value_length
    while memo.slots[place].start:
        place = (place + 1) & (SLOTS - 1)
    memo.slots[place] = MemoSlot(hash, memo.records.used + 1)
    memo.count += 1
    put(put(put(room_for(&memo.records, 8 + length + value_length), <char*>lengths, 8), key, length), value, value_length)
    return 0
