# Arrays into and out of kernels. Raw pointers stand in for memoryviews, which are five times slower to build and call.

from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.exc cimport PyErr_CheckSignals
from libc.string cimport memcpy


cdef inline const void* data_of(object array) except? NULL:
    """The memory of a contiguous array, valid for as long as the caller keeps the array."""
    cdef Py_buffer buffer
    PyObject_GetBuffer(array, &buffer, PyBUF_SIMPLE)
    cdef const void* data = buffer.buf
    PyBuffer_Release(&buffer)
    return data


cdef inline bytes as_bytes(const void* data, size_t size):
    """In pieces, since copying a gigabyte into fresh memory takes seconds."""
    cdef size_t done = 0, piece
    cdef bytes copy = PyBytes_FromStringAndSize(NULL, size)
    while done < size:
        piece = min(size - done, <size_t>1 << 24)
        memcpy(<char*>copy + done, <const char*>data + done, piece)
        done += piece
        if done < size:
            PyErr_CheckSignals()
    return copy
