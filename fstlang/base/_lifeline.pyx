"""Ending a child process with its parent, even while a library holds the interpreter's lock."""

from libc.stdio cimport EOF, getchar

cdef extern from "<cstdlib>" namespace "std":
    void _Exit(int status) noexcept nogil


def exit_when_input_closes():
    """For a thread of its own."""
    with nogil:
        while getchar() != EOF:
            pass
        _Exit(1)
