# For each state of a lexicon, the states from which each two-level rule, taken alone, can still accept.
#
# A rule guesses whenever it lets a pair pass whose right context is yet to come. Most guesses are wrong, and the wrong
# ones of different rules multiply. This backward pass tells which triggers may follow a state, so that the forward
# pass drops a wrong guess where it is made. It is the least fixed point of a dataflow problem over bit sets, with one
# bit for each state of each rule (Kildall 1973). Equal sets are stored once, and each preimage found once.

from libc.stdint cimport uint32_t
from libcpp.algorithm cimport sort, unique
from libcpp.vector cimport vector

from fstlang.base._guards cimport spend
from fstlang.base._interning cimport Keys, Sequences, intern_key, intern_sequence, pair_key
from fstlang.fst._table cimport EPSILON, Incoming, View, find_incoming, find_postorder, is_final

cdef enum:
    DEAD = -1
    EDGE_PAIR = 0
    NO_STATES = 0  # the number of the empty set

cdef struct RuleTable:
    const int* moves  # moves[state * classes + class], or DEAD
    const int* class_of  # for each pair
    const char* finals
    int classes
    int states
    int first_bit

cdef struct SourceWord:  # the states, among the 32 of one word, from which a pair leads to one target
    int target
    int word
    uint32_t mask

cdef cppclass RuleTables:
    vector[RuleTable] rules
    int words
    vector[vector[SourceWord]] sources  # for each pair, filled when first needed
    size_t stored
    size_t most_stored  # 32-bit words; past this nothing is pruned

cdef cppclass Viable:
    RuleTables* rules
    const vector[vector[int]]* pairs_reading
    vector[int] set_of  # for each state of the lexicon
    Sequences sets
    Keys preimages
    vector[int] preimage_sets
    Sequences unions
    vector[int] union_sets
    vector[uint32_t] bits
    size_t spent


cdef inline bint has_bit(const uint32_t* bits, int bit) noexcept:
    return bits[bit >> 5] >> (bit & 31) & 1


cdef inline const uint32_t* bits_of(Viable* self, int number) noexcept:
    return <const uint32_t*>self.sets.items.data() + <size_t>number * self.rules.words


cdef inline vector[SourceWord]* sources_of(RuleTables* self, int pair) except NULL:
    cdef vector[SourceWord] found
    cdef vector[int] latest
    cdef RuleTable rule
    cdef int state, target, bit
    if self.sources[pair].empty():
        for rule in self.rules:
            latest.assign(rule.states, -1)
            for state in range(rule.states):
                target, bit = rule.moves[<size_t>state * rule.classes + rule.class_of[pair]], rule.first_bit + state
                if target != DEAD:
                    if latest[target] < 0 or found[latest[target]].word != bit >> 5:
                        latest[target] = found.size()
                        found.push_back(SourceWord(rule.first_bit + target, bit >> 5, 0))
                    found[latest[target]].mask |= <uint32_t>1 << (bit & 31)
        self.stored += 3 * found.size()
        self.sources[pair].swap(found)
    return &self.sources[pair]


cdef inline bint add_sources(Viable* self, int pair, const uint32_t* targets) except -1:
    """Add to `bits` the states from which the pair leads into `targets`. The result says if any is new."""
    cdef vector[SourceWord]* sources = sources_of(self.rules, pair)
    cdef uint32_t* bits = self.bits.data()
    cdef uint32_t mask, new = 0
    cdef const SourceWord* entry
    cdef size_t index
    for index in range(sources.size()):
        entry = sources.data() + index
        mask = entry.mask & -<uint32_t>has_bit(targets, entry.target)
        new |= mask & ~bits[entry.word]
        bits[entry.word] |= mask
    spend(&self.spent, sources.size())
    return new != 0


cdef inline int intern_bits(Viable* self) except -1:
    return intern_sequence(&self.sets, <const int*>self.bits.data(), self.rules.words)


cdef inline int with_insertions(Viable* self) except -1:
    """The number of `bits`, once it holds the states from which inserted symbols lead into it."""
    cdef bint grew = True
    cdef size_t index
    while grew:
        grew = False
        for index in range(self.pairs_reading[0][EPSILON].size()):
            grew |= add_sources(self, self.pairs_reading[0][EPSILON][index], self.bits.data())
    return intern_bits(self)


cdef inline int preimage(Viable* self, int label, int targets) except -1:
    cdef size_t known = intern_key(&self.preimages, pair_key(label, targets)), index
    if known == self.preimage_sets.size():
        self.bits.assign(self.rules.words, 0)
        for index in range(self.pairs_reading[0][label].size()):
            add_sources(self, self.pairs_reading[0][label][index], bits_of(self, targets))
        self.preimage_sets.push_back(with_insertions(self))
    return self.preimage_sets[known]


cdef inline int union_of(Viable* self, vector[int]* parts) except -1:
    cdef size_t known
    cdef int part, word
    cdef const uint32_t* bits
    sort(parts.begin(), parts.end())
    parts.erase(unique(parts.begin(), parts.end()), parts.end())
    if parts.size() < 2:
        return parts.front() if parts.size() else NO_STATES
    known = intern_sequence(&self.unions, parts.data(), parts.size())
    if known == self.union_sets.size():
        self.bits.assign(self.rules.words, 0)
        for part in parts[0]:
            bits = bits_of(self, part)
            for word in range(self.rules.words):
                self.bits[word] |= bits[word]
        self.union_sets.push_back(intern_bits(self))
    return self.union_sets[known]


cdef inline int at_the_end(Viable* self) except -1:
    cdef vector[uint32_t] finals = vector[uint32_t](self.rules.words, 0)
    cdef RuleTable rule
    cdef int state, bit
    for rule in self.rules.rules:
        for state in range(rule.states):
            bit = rule.first_bit + state
            finals[bit >> 5] |= <uint32_t>(rule.finals[state] != 0) << (bit & 31)
    self.bits.assign(self.rules.words, 0)
    add_sources(self, EDGE_PAIR, finals.data())
    return with_insertions(self)


cdef inline bint passes_unseen(const vector[vector[int]]* pairs_reading, int label, int flags_end) noexcept:
    return label == EPSILON or (label < flags_end and pairs_reading[0][label].empty())


cdef inline int find_viable(Viable* self, RuleTables* rules, const View* view,
                            const vector[vector[int]]* pairs_reading, int flags_end) except -1:
    cdef Incoming incoming
    cdef vector[int] order, parts
    cdef vector[char] is_stale = vector[char](view.states, True)
    cdef int state, index, label, found, ending
    cdef bint changed = True
    self.rules, self.pairs_reading, self.spent = rules, pairs_reading, 0
    self.bits.assign(rules.words, 0)
    self.set_of.assign(view.states, intern_bits(self))
    ending = at_the_end(self)
    find_incoming(view, &incoming, False)
    find_postorder(view, &order)
    while changed:
        changed = False
        spend(&self.spent, order.size())
        for state in order:
            if not is_stale[state]:
                continue
            is_stale[state] = False
            parts.clear()
            if is_final(view, state):
                parts.push_back(ending)
            for index in range(view.offsets[state], view.offsets[state + 1]):
                label, found = view.arcs[index].lower, self.set_of[view.arcs[index].target]
                if found != NO_STATES and not passes_unseen(pairs_reading, label, flags_end):
                    found = preimage(self, label, found)
                if found != NO_STATES:
                    parts.push_back(found)
                if self.sets.items.size() + self.unions.items.size() + rules.stored > rules.most_stored:
                    self.bits.assign(rules.words, <uint32_t>-1)
                    self.set_of.assign(view.states, intern_bits(self))
                    return 0
            spend(&self.spent, parts.size())
            found = union_of(self, &parts)
            if found != self.set_of[state]:
                self.set_of[state], changed = found, True
                for index in range(incoming.offsets[state], incoming.offsets[state + 1]):
                    is_stale[incoming.sources[index]] = True
    return 0
