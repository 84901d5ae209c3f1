"""Lazy determinization of the side that is read, with backpointers to recover the outputs.

It is the lazy DFA of regular expression engines (Cox 2007): a subset is built when a word first leads to it, and kept.
A subset holds each (state, flag values) that some path is in just after a letter. A transition stores, for each
member of its target, the members that it came from and what they wrote on the way. So, as in the Viterbi algorithm,
a word is read forwards, and its paths are traced from the end, with no dead end to try.

Reading takes one hash probe a letter; a new transition takes time linear in the arcs that leave its subset; tracing is
linear in the paths listed. A word that passes one of the `Budgets`, as on an epsilon loop, ends as NEEDS_LATTICE.
A subset of one state with no flag set has the number of that state; the others come after the states.
"""

cimport cython
from libc.math cimport llrint
from libc.stdlib cimport llabs
from libc.string cimport memcpy
from libcpp.algorithm cimport sort

from fstlang.base._guards cimport spend
from fstlang.base._interning cimport find_key, float_bits, intern_key, intern_sequence, pair_key, start_of
from fstlang.base._memory cimport prefer_huge_pages, prefetch
from fstlang.fst._table cimport is_final
from fstlang.fst.lookup._index cimport (
    END, ahead_bit, copies_input, doubt_after, find_arcs, label_read, label_written, values_after,
)
from fstlang.fst.lookup._paths cimport SLACK, add_path

cdef enum:
    LANES = 32
    SPARSE_SLOTS = 1 << 18  # a smaller hash table is kept nearly empty, as each collision is a mispredicted branch

cdef struct Lane:
    uint64_t key  # of the transition that the word needs next
    int at
    short word
    short waited  # turns, for what a new transition needs to arrive from memory

cdef int64_t HEAVIEST = 10LL ** 18  # two such weights still add up in 64 bits


cdef int add_text(Transitions self, bytes text) except -1:
    cdef const char* data = text
    self.texts.insert(self.texts.end(), data, data + len(text))
    self.pieces.push_back(Emission(self.texts.size(), len(text), 0))
    return self.pieces.size() - 1


cdef int learn_letters(Transitions self, int last) except -1 with gil:
    while self.first_steps.size() < <size_t>last + 2:
        for step in self.steps_of_letter(self.first_steps.size() - 1):
            text = add_text(self, step.text.encode())
            self.steps.push_back(
                InputStep(step.source, step.target, step.label, text, step.is_shorter, step.ends_segment, step.is_folded)
            )
        self.first_steps.push_back(self.steps.size())
    return 0


cdef int joined(Transitions self, int first, int second, float weight) except -1 nogil:
    """One piece and then another, with more weight. The first pieces are the spellings of the labels."""
    if weight:
        first, second = joined(self, first, second, 0), -1
    elif not first or not self.pieces[second].length:
        return first or second
    cdef uint64_t key = pair_key(~first, float_bits(weight)) if weight else pair_key(first, second)
    cdef int known = find_key(&self.extensions, key)
    if known >= 0:
        return self.extended[known]
    cdef Emission piece = self.pieces[first], tail
    cdef char* end
    if weight:
        piece.weight += llrint(weight * 1e6)
    else:
        tail = self.pieces[second]
        self.texts.resize(self.texts.size() + piece.length + tail.length)
        end = self.texts.data() + self.texts.size()
        memcpy(end - tail.length - piece.length, self.texts.data() + piece.end - piece.length, piece.length)
        memcpy(end - tail.length, self.texts.data() + tail.end - tail.length, tail.length)
        piece = Emission(self.texts.size(), piece.length + tail.length, piece.weight)
    self.pieces.push_back(piece)
    self.extended.push_back(self.pieces.size() - 1)
    intern_key(&self.extensions, key)
    return self.extended.back()


cdef inline bint is_within_budget(Transitions self, int piece) noexcept nogil:
    return (
        llabs(self.pieces[piece].weight) <= HEAVIEST and self.pieces[piece].length <= self.most.piece_bytes
        and self.texts.size() < self.most.bytes
    )


cdef inline void fetch_arcs(Transitions self, int subset, bint has_offsets) noexcept nogil:
    cdef int[2] alone
    cdef const int* items = alone
    cdef const int* offset
    cdef int member
    for member in range(min(members_of(self, subset, &items), 8)):
        offset = self.index.view.offsets + items[2 * member]
        if has_offsets:
            prefetch(self.index.view.arcs + offset[0])
            prefetch(<const char*>(self.index.view.arcs + offset[1]) - 1)
        else:
            prefetch(offset)
            prefetch(self.index.view.finals + items[2 * member])


cdef inline bint is_tried_earlier(Index index, const Arc* arc, const InputStep* step, const InputStep* first) noexcept nogil:
    """An epsilon arc is found once for each step that may follow it, but must be taken once."""
    while first < step:
        if index.ahead[arc.target] & ahead_bit(first.label):
            return True
        first += 1
    return False


cdef inline bint leave(Transitions self, Visit visit, int letter, int member) except -1 nogil:
    """Take each arc that may lead on: to `arrivals` if the letter is then read, and otherwise to `visits`."""
    cdef const InputStep* step = &self.steps[self.first_steps[letter] + visit.position]
    cdef const InputStep* end = self.steps.data() + self.first_steps[letter + 1]
    cdef const Arc* arc
    cdef int label, piece, values, in_doubt
    if not letter and is_final(&self.index.view, visit.state):
        piece = joined(self, visit.piece, 0, self.index.view.finals[visit.state])
        self.arrivals.push_back(Arrival(0, 0, member, piece))
    while step < end and step.source == visit.position:
        find_arcs(self.index, visit.state, step.label, &self.arcs)
        for arc in self.arcs:
            label, values = label_read(self.index, arc), visit.values
            if label != step.label:
                if is_tried_earlier(self.index, arc, step, &self.steps[self.first_steps[letter] + visit.position]):
                    continue
                values = values_after(self.index, label, &self.settings, values, &self.scratch)
            in_doubt = doubt_after(self.index, arc, step, visit.in_doubt)
            if values < 0 or in_doubt < 0:
                continue
            piece = step.text if copies_input(self.index, arc) else label_written(self.index, arc)
            if step.is_folded and self.folding_mark and label == step.label:
                piece = joined(self, self.folding_mark, piece, 0)
            piece = joined(self, visit.piece, piece, arc.weight)
            if not is_within_budget(self, piece):
                return False
            if label != step.label:
                self.visits.push_back(Visit(arc.target, values, piece, visit.position, visit.epsilons + 1, in_doubt))
            elif not step.ends_segment:
                self.visits.push_back(Visit(arc.target, values, piece, step.target, 0, in_doubt))
            else:
                self.arrivals.push_back(Arrival(arc.target, values, member, piece))
        step += 1
    return True


cdef bint finish_visits(Transitions self, int state, int values, int letter, int member) except -1 nogil:
    """Follow a member's epsilon closure. It is memoized, since one member is in many subsets."""
    cdef int[3] key
    key[0], key[1], key[2] = state, values, letter
    cdef size_t number = intern_sequence(&self.closures, key, 3), first = self.arrivals.size(), at, work = 0
    cdef Visit visit
    if number < self.closure_ranges.size():
        self.visits.clear()
        if self.closure_ranges[number].end < 0:
            return False
        for at in range(self.closure_ranges[number].first, self.closure_ranges[number].end):
            self.arrivals.push_back(self.closure_arrivals[at])
            self.arrivals[self.arrivals.size() - 1].member = member
        return True
    self.closure_ranges.push_back(Range(self.closure_arrivals.size(), -1))
    while self.visits.size():
        visit = self.visits.back()
        self.visits.pop_back()
        if work > self.most.visits or visit.epsilons > self.most.epsilons or not leave(self, visit, letter, member):
            return False
        work += 1 + self.arcs.size()
        self.spent += 4 + self.arcs.size()
    self.closure_arrivals.insert(self.closure_arrivals.end(), self.arrivals.begin() + first, self.arrivals.end())
    self.closure_ranges[number].end = self.closure_arrivals.size()
    return True


cdef bint find_arrivals(Transitions self, int subset, int letter) except -1 nogil:
    """Fill `arrivals` with every way to read the letter from the subset, or return False if they are too many."""
    cdef int[2] alone
    cdef const int* items = alone
    cdef int member, state, values
    self.arrivals.clear()
    self.visits.clear()
    for member in range(members_of(self, subset, &items)):
        spend(&self.spent, 16)
        state, values = items[2 * member], items[2 * member + 1]
        if self.arrivals.size() > self.most.visits or not leave(self, Visit(state, values, 0, 0, 0, False), letter, member):
            return False
        if self.visits.size() and not finish_visits(self, state, values, letter, member):
            return False
    self.spent += 4 * self.arrivals.size()
    return True


cdef int record_arrivals(Transitions self) except -1 nogil:
    """Leave their edges in `made`, and return the subset that they make."""
    cdef Arrival* arrivals = self.arrivals.data()
    cdef size_t count = self.arrivals.size(), at, other, end = 0, member = 0
    if count == 1 and not arrivals.values:
        self.made.assign(1, Backpointer(arrivals.member, arrivals.piece))
        return arrivals.state
    sort(self.arrivals.begin(), self.arrivals.end())
    self.members.clear()
    for at in range(count):
        if not at or arrivals[at].state != arrivals[at - 1].state or arrivals[at].values != arrivals[at - 1].values:
            self.members.push_back(arrivals[at].state)
            self.members.push_back(arrivals[at].values)
    self.made.resize(self.members.size() // 2)
    while end < count:
        at = end
        while end < count and arrivals[end].state == arrivals[at].state and arrivals[end].values == arrivals[at].values:
            end += 1
        if is_repeat(arrivals + at, arrivals + end - 1):
            self.made[member] = Backpointer(arrivals[at].member, arrivals[at].piece)
        else:
            self.made[member] = Backpointer(self.made.size() - member, FORK)
            for other in range(at, end):
                if other == at or not is_repeat(arrivals + other - 1, arrivals + other):
                    self.made.push_back(Backpointer(arrivals[other].member, arrivals[other].piece))
            self.made.push_back(Backpointer(0, FORK))
        member += 1
    if member == 1 and not arrivals.values:
        return arrivals.state
    return self.index.view.states + intern_sequence(&self.subsets, self.members.data(), self.members.size())


cdef inline bint is_repeat(const Arrival* a, const Arrival* b) noexcept nogil:
    return a.member == b.member and a.piece == b.piece


cdef int grow(Transitions self) except -1 nogil:
    cdef vector[Transition] old
    cdef size_t place
    old.swap(self.slots)
    self.slots.reserve(2 * old.size())
    if old.size() >= 1 << 16:
        prefer_huge_pages(self.slots.data(), 2 * old.size() * sizeof(Transition))  # probes land anywhere
    self.slots.resize(2 * old.size())
    self.shift -= 1
    for place in range(old.size()):
        if old[place].key:
            slot_of(self, old[place].key)[0] = old[place]
    return 0


@cython.final
cdef class Transitions:
    def __init__(self, Index index, list spellings, steps_of_letter, Budgets most, bytes folding_mark=b""):
        self.index, self.most = index, most
        self.steps_of_letter = steps_of_letter
        self.slots.resize(256)
        self.shift = 64 - 8
        self.texts.resize(SLACK)
        self.written.resize(256)
        for spelling in spellings:
            add_text(self, spelling)
        self.folding_mark = add_text(self, folding_mark) if folding_mark else 0
        self.steps.push_back(InputStep(0, 1, END, 0, False, True, False))
        self.first_steps = [0, 1]
        self.scratch.resize(index.features)
        intern_sequence(&self.settings, self.scratch.data(), index.features)

    cdef size_t size(self) noexcept nogil:
        """About how many bytes it holds."""
        return (
            16 * self.slots.size() + 4 * self.edges.items.size() + 32 * self.edges.ends.size() + 48 * self.pieces.size() + self.texts.size()
            + 4 * (self.subsets.items.size() + self.settings.items.size()) + 32 * self.subsets.ends.size()
            + 52 * self.closure_ranges.size() + 16 * self.closure_arrivals.size()
        )

    cdef Transition* add_transition(self, int subset, int letter) except NULL nogil:
        cdef Transition made = Transition(key_of(subset, letter), NEEDS_LATTICE, 0)
        if <size_t>letter + 1 >= self.first_steps.size():
            learn_letters(self, letter)
        if self.size() < self.most.bytes and find_arrivals(self, subset, letter):
            made.target = REJECTED
            if self.arrivals.size():
                made.target = record_arrivals(self)
                made.target = made.target if letter else ACCEPTED
                made.edges = start_of(&self.edges, intern_sequence(&self.edges, <int*>self.made.data(), 2 * self.made.size())) // 2
        self.filled += 1
        if self.filled > self.slots.size() // 8 * (1 if self.slots.size() < SPARSE_SLOTS else 6):
            grow(self)
        cdef Transition* slot = slot_of(self, made.key)
        slot[0] = made
        return slot

    cdef int follow(self, vector[int]* all_letters, Word* words, int count, int farthest) except -1 nogil:
        """Read each word to its end, or for `farthest` letters. Words take turns, which hides their cache misses."""
        cdef const int* letters = all_letters.data()
        cdef Lane[LANES] lanes
        cdef Lane lane
        cdef const Transition* slots = self.slots.data()
        cdef const Transition* slot
        cdef int turn, kept, waiting = count, active = 0, shift = self.shift
        if self.trail.size() < all_letters.size():
            self.trail.resize(all_letters.size())
        cdef uint32_t* trail = self.trail.data()
        while active or waiting:
            while waiting and active < LANES:
                waiting -= 1
                lanes[active] = Lane(key_of(0, letters[words[waiting].first]), words[waiting].first, waiting, 0)
                active += 1
            kept = 0
            for turn in range(active):
                lane = lanes[turn]
                slot = slots + home_of(lane.key, shift)
                if slot.key != lane.key:
                    slot = slot_of(self, lane.key)
                    if not slot.key and lane.waited < 2 and active > 1:
                        fetch_arcs(self, <int>lane.key, lane.waited)
                        lanes[kept] = Lane(lane.key, lane.at, lane.word, lane.waited + 1)
                        kept += 1
                        continue
                    if not slot.key:
                        slot = self.add_transition(<int>lane.key, letters[lane.at])
                        slots, shift = self.slots.data(), self.shift
                trail[lane.at] = slot.edges
                words[lane.word].at, words[lane.word].subset = lane.at, slot.target
                lane.at += slot.target >= 0
                lanes[kept] = Lane(key_of(slot.target, letters[lane.at]), lane.at, lane.word, 0)
                prefetch(<const Backpointer*>self.edges.items.data() + slot.edges)
                prefetch(slots + home_of(lanes[kept].key, shift))
                kept += (slot.target >= 0) & (lane.at - words[lane.word].first < farthest)
            active = kept
        return spend(&self.spent, min(all_letters.size(), <size_t>count * farthest))

    cdef bint add_paths(self, const Word* word, Results* paths) except -1 nogil:
        """Add the paths of an accepted word, or return False if they are too many. Texts are written backwards."""
        cdef const Backpointer* edges = <const Backpointer*>self.edges.items.data()
        cdef const Emission* pieces = self.pieces.data()
        cdef const char* texts = self.texts.data()
        cdef const uint32_t* trail = self.trail.data()
        cdef char* end = self.written.data() + self.written.size()
        cdef size_t written = 0, room = self.written.size() - SLACK, most_bytes = self.most.path_bytes
        cdef int at = word.at, first = word.first
        cdef int64_t weight = 0, budget = self.most.steps + self.most.steps_per_letter * (at - first)
        cdef const Backpointer* edge = edges + trail[at]
        cdef const Emission* piece
        cdef Choice branch
        self.branches.clear()
        while True:
            if edge.piece == FORK:
                edge += edge.member
                self.branches.push_back(Choice(edge + 1, at, written, weight))
            piece = pieces + edge.piece
            if written + piece.length > room:
                self.written.insert(self.written.begin(), written + piece.length, 0)
                end, room = self.written.data() + self.written.size(), self.written.size() - SLACK
            memcpy(end - written - SLACK, texts + piece.end - SLACK, SLACK)
            written += piece.length
            if piece.length > SLACK:
                memcpy(end - written, texts + piece.end - piece.length, piece.length)
            weight += piece.weight
            if llabs(weight) > HEAVIEST or written > most_bytes:
                return False
            if at > first:
                at -= 1
                edge = edges + trail[at] + edge.member
                continue
            add_path(paths, end - written, written, weight)
            if self.branches.empty():
                return True
            branch = self.branches.back()
            budget += <int64_t>written + 10 - (branch.at - first)
            if budget < 0 or paths.found.size() > self.most.paths or 8 * paths.used > most_bytes:
                return False
            spend(&self.spent, branch.at - first + 10)
            edge, at, written, weight = branch.edge, branch.at, branch.written, branch.weight
            if edge[1].piece == FORK:
                self.branches.pop_back()
            else:
                self.branches[self.branches.size() - 1].edge = edge + 1
