"""The lattices of all alignments of many pairs, for forward-backward and Viterbi (Ristad and Yianilos 1998).

A step takes a few symbols from each side; what it takes is a unit. A pass takes O(steps x the product of the lengths)
for each pair. The caller has checked the sizes, and gives steps by which every pair can be aligned.
"""

from libc.math cimport INFINITY, log
from libcpp.vector cimport vector

from fstlang.base._buffers cimport as_bytes, data_of
from fstlang.base._guards cimport spend
from fstlang.base._interning cimport Keys, Sequences, intern_key, intern_sequence, pair_key

cdef double ROUNDING = 1e-9

cdef struct Step:
    int up
    int down


cdef class Lattices:
    cdef vector[Step] steps
    cdef vector[int] heights, widths  # of each pair: one more than the length of each side
    cdef vector[int] entering  # for each pair, cell and step: the unit that leads there, or -1
    cdef vector[int] examples  # for each unit: where its upper side starts, its length, and the same for the lower

    def __init__(self, labels, offsets, steps, bint swaps_only):
        """The texts are all the upper sides and then all the lower. With `swaps_only`, a 2:2 unit must be a swap."""
        cdef const int* text = <const int*>data_of(labels)
        cdef const int* starts = <const int*>data_of(offsets)
        cdef int pairs = len(offsets) // 2, pair, row, column, up, down, unit, span = 1 + max(map(max, steps))
        cdef vector[int] chunk_at  # by place and length: the number of the symbols that end there
        cdef Sequences chunks
        cdef Keys units
        cdef Step step
        cdef size_t spent = 0, size = 0
        for up, down in steps:
            self.steps.push_back(Step(up, down))
        for pair in range(pairs):
            self.heights.push_back(starts[pair + 1] - starts[pair] + 1)
            self.widths.push_back(starts[pairs + pair + 1] - starts[pairs + pair] + 1)
            size += self.heights[pair] * self.widths[pair] * self.steps.size()
        self.entering.reserve(size)
        for pair in range(pairs):
            chunk_at.assign((self.heights[pair] + self.widths[pair]) * span, 0)
            for row in range(self.heights[pair]):
                for up in range(min(row + 1, span)):
                    chunk_at[row * span + up] = intern_sequence(&chunks, text + starts[pair] + row - up, up)
            for column in range(self.widths[pair]):
                for down in range(min(column + 1, span)):
                    unit = intern_sequence(&chunks, text + starts[pairs + pair] + column - down, down)
                    chunk_at[(self.heights[pair] + column) * span + down] = unit
            for row in range(self.heights[pair]):
                for column in range(self.widths[pair]):
                    for step in self.steps:
                        up, down = starts[pair] + row - step.up, starts[pairs + pair] + column - step.down
                        if step.up > row or step.down > column or (
                            swaps_only and step.up == step.down == 2
                            and not (text[up] == text[down + 1] != text[up + 1] == text[down])
                        ):
                            self.entering.push_back(-1)
                            continue
                        unit = intern_key(&units, pair_key(
                            chunk_at[row * span + step.up], chunk_at[(self.heights[pair] + column) * span + step.down]
                        ))
                        self.entering.push_back(unit)
                        if <size_t>unit * 4 == self.examples.size():
                            for unit in (up, step.up, down, step.down):
                                self.examples.push_back(unit)
            spend(&spent, self.heights[pair] * self.widths[pair] * self.steps.size())

    def units(self):
        return as_bytes(self.examples.data(), 4 * self.examples.size())

    cdef int find_strides(self, int pair, vector[int]* strides) except -1:
        """How many cells back each step starts."""
        cdef Step step
        strides.clear()
        for step in self.steps:
            strides.push_back(step.up * self.widths[pair] + step.down)
        return 0

    def expected_counts(self, unit_factors, pair_weights):
        """Of each unit; and the weighted sum of the logarithms of the pairs' totals over all alignments."""
        cdef const double* factors = <const double*>data_of(unit_factors)
        cdef const double* weights = <const double*>data_of(pair_weights)
        cdef vector[double] counts = vector[double](self.examples.size() // 4, 0), forward, backward
        cdef vector[int] strides
        cdef const int* units = self.entering.data()
        cdef int steps = self.steps.size(), pair, cells, cell, step, unit
        cdef double total, onward, likelihood = 0
        cdef size_t spent = 0
        for pair in range(<int>self.heights.size()):
            cells = self.heights[pair] * self.widths[pair]
            self.find_strides(pair, &strides)
            forward.resize(cells)
            forward[0] = total = 1
            for cell in range(1, cells):
                total = 0
                for step in range(steps):
                    unit = units[cell * steps + step]
                    if unit >= 0:
                        total += forward[cell - strides[step]] * factors[unit]
                forward[cell] = total
            if 1e-280 < total < 1e280:  # a pair that is too unlikely for a double teaches nothing in this round
                likelihood += weights[pair] * log(total)
                backward.assign(cells, 0)
                backward[cells - 1] = weights[pair] / total
                for cell in range(cells - 1, 0, -1):
                    if backward[cell] * forward[cell] > 1e-7 * weights[pair]:  # the rest are too unlikely to matter
                        for step in range(steps):
                            unit = units[cell * steps + step]
                            if unit >= 0:
                                onward = backward[cell] * factors[unit]
                                backward[cell - strides[step]] += onward
                                counts[unit] += forward[cell - strides[step]] * onward
            units += cells * steps
            spend(&spent, cells * steps)
        return as_bytes(counts.data(), 8 * counts.size()), likelihood

    def cheapest(self, unit_costs, int most):
        """Up to `most` of each pair's cheapest alignments: their units end to end, their lengths, and their pairs."""
        cdef const double* costs = <const double*>data_of(unit_costs)
        cdef vector[int] found, lengths, owners, strides, taken
        cdef vector[double] best
        cdef const int* units = self.entering.data()
        cdef int steps = self.steps.size(), pair, cells, cell, step, unit, left, at
        cdef size_t spent = 0
        for pair in range(<int>self.heights.size()):
            cells = self.heights[pair] * self.widths[pair]
            self.find_strides(pair, &strides)
            best.assign(cells, INFINITY)
            best[0] = 0
            for cell in range(1, cells):
                for step in range(steps):
                    unit = units[cell * steps + step]
                    if unit >= 0:
                        best[cell] = min(best[cell], best[cell - strides[step]] + costs[unit])
            # Depth first from the end. `taken` holds the steps so far, each as its index in `units`.
            cell, step, left = cells - 1, 0, most
            taken.clear()
            while left:
                if cell and step < steps:
                    unit = units[cell * steps + step]
                    if unit >= 0 and best[cell - strides[step]] + costs[unit] <= best[cell] + ROUNDING:
                        taken.push_back(cell * steps + step)
                        cell, step = cell - strides[step], 0
                    else:
                        step += 1
                    continue
                if not cell:
                    for at in range(<int>taken.size() - 1, -1, -1):
                        found.push_back(units[taken[at]])
                    lengths.push_back(taken.size())
                    owners.push_back(pair)
                    left -= 1
                if taken.empty():
                    break
                cell, step = taken.back() // steps, taken.back() % steps + 1
                taken.pop_back()
            units += cells * steps
            spend(&spent, cells * steps)
        return (
            as_bytes(found.data(), 4 * found.size()),
            as_bytes(lengths.data(), 4 * lengths.size()),
            as_bytes(owners.data(), 4 * owners.size()),
        )
