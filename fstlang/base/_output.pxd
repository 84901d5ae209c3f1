# Bytes that a kernel writes. The buffer is kept between calls, so its room is cleared only once.

from libc.string cimport memcpy
from libcpp.vector cimport vector

cdef cppclass Output:
    vector[char] bytes
    size_t used


cdef inline char* room_for(Output* out, size_t size) except NULL nogil:
    if out.used + size >= out.bytes.size():
        out.bytes.resize(2 * (out.used + size) + 1)
    out.used += size
    return out.bytes.data() + out.used - size


cdef inline char* put(char* at, const char* text, size_t size) noexcept nogil:
    memcpy(at, text, size)
    return at + size


cdef inline int append(Output* out, const char* text, size_t size) except -1 nogil:
    memcpy(room_for(out, size), text, size)
    return 0


cdef inline int append_byte(Output* out, char byte) except -1 nogil:
    room_for(out, 1)[0] = byte
    return 0
