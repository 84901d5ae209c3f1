"""Transformation-based learning (Brill 1995), with counts that are kept up to date (Ngai and Florian 2001).

`values[attribute, place]` is negative where there is none, and attribute 0 is the present tag. A template has up to
three parts, each an attribute and a range of offsets; only the first may span several. A context is a template, a
present tag and a value for each part. The text is padded, so that no template reaches outside it. The first
count takes O(words x templates); a rule then takes one pass over the words, and recounts only around its changes.
"""

from libc.stdint cimport int64_t
from libc.stdlib cimport abs
from libcpp.queue cimport priority_queue
from libcpp.utility cimport pair
from libcpp.vector cimport vector

from fstlang.base._buffers cimport data_of
from fstlang.base._guards cimport spend
from fstlang.base._interning cimport Keys, Sequences, intern_key, intern_sequence, pair_key

cdef enum:
    PARTS = 3
    CONTEXT = 2 + PARTS

cdef struct Window:
    int attribute  # -1 ends a template early
    int first
    int last

cdef struct Tally:
    int right  # the places in this context that any change would spoil
    int newest_change
    bint is_touched

cdef struct Retagging:
    int context
    int tag
    int mended
    int older  # the next change in the same context, or -1


cdef class BrillLearner:
    cdef vector[int] values, gold, touched
    cdef vector[char] is_changing
    cdef vector[Window] parts
    cdef int size, templates, least_gain, reach
    cdef size_t spent
    cdef Sequences contexts
    cdef Keys change_numbers
    cdef vector[Tally] tallies
    cdef vector[Retagging] changes
    cdef priority_queue[pair[int64_t, int]] queue  # a change is queued again whenever its gain moves

    def __init__(self, values, gold, templates, int least_gain):
        """`gold` is negative where there is no word."""
        cdef const int* given = <const int*>data_of(values)
        cdef const Window* parts = <const Window*>data_of(templates)
        cdef int place, template
        self.values.assign(given, given + <size_t>values.size)
        given = <const int*>data_of(gold)
        self.size, self.templates, self.least_gain = len(gold), len(templates), least_gain
        self.gold.assign(given, given + self.size)
        self.is_changing.resize(self.size)
        self.parts.assign(parts, parts + self.templates * PARTS)
        for place in range(self.templates * PARTS):
            self.reach = max(self.reach, abs(parts[place].first), abs(parts[place].last))
        for template in range(self.templates):
            for place in range(self.size):
                self.count(place, template, 1)
                spend(&self.spent, 8)
        self.queue_touched()

    cdef inline const int* row(self, const Window* part, int place) noexcept:
        return &self.values[<size_t>part.attribute * self.size + place]

    cdef inline bint describe(self, int place, int template, int* context) noexcept:
        """Fill in all but the first part's value, and say whether they all exist."""
        cdef const Window* parts = &self.parts[template * PARTS]
        cdef int part
        context[0], context[1] = template, self.values[place]
        for part in range(1, PARTS):
            context[2 + part] = self.row(parts + part, place)[parts[part].first] if parts[part].attribute >= 0 else 0
            if context[2 + part] < 0:
                return False
        return True

    cdef inline int first_offset(self, const Window* part, int place, int value) noexcept:
        cdef int offset = part.first
        while offset <= part.last and self.row(part, place)[offset] != value:
            offset += 1
        return offset

    cdef int count(self, int place, int template, int step) except -1:
        cdef int[CONTEXT] context
        cdef const Window* part = &self.parts[template * PARTS]
        cdef int offset, number, change
        if self.gold[place] < 0 or not self.describe(place, template, context):
            return 0
        for offset in range(part.first, part.last + 1):
            context[2] = self.row(part, place)[offset]
            if context[2] < 0 or self.first_offset(part, place, context[2]) < offset:
                continue
            number = intern_sequence(&self.contexts, context, CONTEXT)
            if number == <int>self.tallies.size():
                self.tallies.push_back(Tally(0, -1, False))
            if self.values[place] == self.gold[place]:
                self.tallies[number].right += step
            else:
                change = intern_key(&self.change_numbers, pair_key(number, self.gold[place]))
                if change == <int>self.changes.size():
                    self.changes.push_back(Retagging(number, self.gold[place], 0, self.tallies[number].newest_change))
                    self.tallies[number].newest_change = change
                self.changes[change].mended += step
            if not self.tallies[number].is_touched and self.tallies[number].newest_change >= 0:
                self.tallies[number].is_touched = True
                self.touched.push_back(number)
        return 0

    cdef inline const int* context_of(self, int change) noexcept:
        return &self.contexts.items[<size_t>self.changes[change].context * CONTEXT]

    cdef inline int gain(self, int change) noexcept:
        return self.changes[change].mended - self.tallies[self.changes[change].context].right

    cdef inline int64_t rank(self, int change) noexcept:
        """Of equal gains, the earlier template wins."""
        return <int64_t>self.gain(change) * self.templates - self.context_of(change)[0]

    cdef int queue_touched(self) except -1:
        cdef int number, change
        for number in self.touched:
            self.tallies[number].is_touched = False
            change = self.tallies[number].newest_change
            while change >= 0:
                if self.gain(change) >= self.least_gain:
                    self.queue.push(pair[int64_t, int](self.rank(change), -change))
                change = self.changes[change].older
        self.touched.clear()
        return 0

    cdef inline bint sees_a_change(self, int place, int template) noexcept:
        cdef const Window* parts = &self.parts[template * PARTS]
        cdef int part, offset
        if self.gold[place] < 0:
            return False
        for part in range(PARTS):
            if parts[part].attribute == 0:
                for offset in range(parts[part].first, parts[part].last + 1):
                    if self.is_changing[place + offset]:
                        return True
        return self.is_changing[place]

    cdef int count_around(self, vector[int]* places, int step) except -1:
        """Count, once each, the contexts that hold the tag of one of the places."""
        cdef int place, near, template, done = -1
        for place in places[0]:
            for near in range(max(place - self.reach, done + 1), place + self.reach + 1):
                for template in range(self.templates):
                    if self.sees_a_change(near, template):
                        self.count(near, template, step)
            done = place + self.reach
            spend(&self.spent, 8 * self.templates * (2 * self.reach + 1))
        return 0

    cdef int apply(self, int change) except -1:
        cdef vector[int] wanted, places
        cdef int[CONTEXT] found
        cdef int place
        wanted.assign(self.context_of(change), self.context_of(change) + CONTEXT)
        cdef const Window* part = &self.parts[wanted[0] * PARTS]
        for place in range(self.size):
            if (self.values[place] == wanted[1] and self.gold[place] >= 0
                    and self.first_offset(part, place, wanted[2]) <= part.last
                    and self.describe(place, wanted[0], found) and found[3] == wanted[3] and found[4] == wanted[4]):
                places.push_back(place)
                self.is_changing[place] = True
        self.count_around(&places, -1)
        for place in places:
            self.values[place] = self.changes[change].tag
        self.count_around(&places, 1)
        for place in places:
            self.is_changing[place] = False
        return self.queue_touched()

    def next_rule(self):
        """Apply the best rule, and return its gain, its new tag and its context; None if no rule gains enough."""
        cdef int change, gain
        cdef int64_t rank
        while not self.queue.empty():
            rank, change = self.queue.top().first, -self.queue.top().second
            self.queue.pop()
            if rank == self.rank(change):
                gain = self.gain(change)
                self.apply(change)
                return gain, self.changes[change].tag, [self.context_of(change)[at] for at in range(CONTEXT)]
        return None
