# The results of one word. Repeats are dropped by hashing and the rest are sorted, in O(n log n) comparisons.

from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memcpy
from libcpp.algorithm cimport sort
from libcpp.vector cimport vector

from fstlang.base._interning cimport mix

cdef extern from *:
    """
    struct Result {
        int64_t weight;
        uint32_t start, length;
    };
    static inline uint64_t big_endian(const uint64_t* word) {
        const unsigned char* b = (const unsigned char*)word;
        return (uint64_t)b[0] << 56 | (uint64_t)b[1] << 48 | (uint64_t)b[2] << 40 | (uint64_t)b[3] << 32
            | (uint64_t)b[4] << 24 | (uint64_t)b[5] << 16 | (uint64_t)b[6] << 8 | b[7];
    }
    struct Order {
        const uint64_t* texts;
        // Where two texts of one length first differ, or their end.
        uint32_t difference(const Result& a, const Result& b) const {
            uint32_t at = 0;
            while (at < a.length / 8 && texts[a.start + at] == texts[b.start + at]) at++;
            return at;
        }
        bool is_same(const Result& a, const Result& b) const {
            if (a.length != b.length) return false;
            uint32_t at = difference(a, b);
            return texts[a.start + at] == texts[b.start + at];
        }
        bool operator()(const Result& a, const Result& b) const {
            if (a.weight != b.weight) return a.weight < b.weight;
            if (a.length != b.length) return a.length < b.length;
            uint32_t at = difference(a, b);
            return big_endian(texts + a.start + at) < big_endian(texts + b.start + at);
        }
    };
    """
    ctypedef struct Result:
        int64_t weight
        uint32_t start  # in `Results.texts`
        uint32_t length  # in bytes
    cppclass Order:
        const uint64_t* texts
        bint is_same(const Result& a, const Result& b) noexcept nogil

cdef enum:
    SLACK = 16  # texts are copied this many bytes at a time

cdef cppclass Results:
    vector[Result] found
    vector[uint64_t] texts  # each is padded with zeros, and compared eight bytes at a time
    size_t used
    vector[int] seen


cdef inline int add_path(Results* paths, const char* text, size_t length, int64_t weight) except -1 nogil:
    cdef Result path = Result(weight, paths.used, length)
    paths.used += length // 8 + 1
    if paths.used > paths.texts.size():
        paths.texts.resize(2 * paths.used)
    paths.texts[paths.used - 1] = 0
    memcpy(&paths.texts[path.start], text, length)
    paths.found.push_back(path)
    return 0


cdef inline const char* text_of_path(Results* paths, Result path) noexcept nogil:
    return <const char*>&paths.texts[path.start]


cdef inline int drop_repeats(Results* paths, Order order) except -1 nogil:
    """Keep each text once, with its least weight."""
    cdef size_t index, at, place, kept = 0, mask = 7
    cdef Result* found = paths.found.data()
    cdef uint64_t mixed
    while mask < 4 * paths.found.size():
        mask = 2 * mask + 1
    paths.seen.assign(mask + 1, -1)
    for index in range(paths.found.size()):
        mixed = 0
        for at in range(found[index].length // 8 + 1):
            mixed = mix(mixed + order.texts[found[index].start + at])
        place = mix(mixed) & mask
        while paths.seen[place] >= 0 and not order.is_same(found[paths.seen[place]], found[index]):
            place = (place + 1) & mask
        if paths.seen[place] < 0:
            paths.seen[place], found[kept] = kept, found[index]
            kept += 1
        elif found[index].weight < found[paths.seen[place]].weight:
            found[paths.seen[place]].weight = found[index].weight
    paths.found.resize(kept)
    return 0


cdef inline int rank(Results* paths) except -1 nogil:
    """Each text once: lightest first, then shortest, then in code point order."""
    cdef Order order
    if paths.found.size() > 1:
        order.texts = paths.texts.data()
        drop_repeats(paths, order)
        sort(paths.found.begin(), paths.found.end(), order)
    return 0
