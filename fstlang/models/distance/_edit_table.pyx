"""The table of minimum edit distances between all prefixes of two strings (Wagner and Fischer 1974).

It takes time in proportion to the product of their lengths. Costs must not be negative.
"""

from fstlang.base._buffers cimport data_of
from fstlang.base._guards cimport spend


def fill_rows(source_codes, target_codes, double insert, double delete, double substitute, double transpose, table):
    """Row `i` goes to `table[i % len(table)]`, so three rows are enough for the distance alone."""
    cdef const int* source = <const int*>data_of(source_codes)
    cdef const int* target = <const int*>data_of(target_codes)
    cdef double* cells = <double*>data_of(table)
    cdef Py_ssize_t height = len(source_codes) + 1, width = len(target_codes) + 1, kept = len(table), i, j
    cdef size_t spent = 0
    cdef double* row = cells
    cdef double* above = cells
    cdef double* two_above
    cdef double best
    with nogil:
        row[0] = 0
        for j in range(1, width):
            row[j] = row[j - 1] + insert
        for i in range(1, height):
            two_above, above, row = above, row, cells + i % kept * width
            row[0] = above[0] + delete
            for j in range(1, width):
                best = min(above[j - 1] + substitute * (source[i - 1] != target[j - 1]), above[j] + delete)
                if i > 1 and j > 1 and source[i - 1] == target[j - 2] and source[i - 2] == target[j - 1]:
                    best = min(best, two_above[j - 2] + transpose)
                row[j] = min(best, row[j - 1] + insert)
            spend(&spent, width)
