"""Intersecting composition (Karttunen 1994): a lexicon through many two-level rules at once.

The rules are complete tables over numbered symbol pairs, of which the first is the edge of the word. Their
intersection is built only where the lexicon leads and where each rule can still accept (see _viable.pxd), and each of
its moves is worked out once. The result may hold states that are dead for the rules together.
Time is the size of the result times the number of rules; that size is exponential in them at worst.
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint32_t
from libcpp.vector cimport vector

from fstlang.base._buffers cimport data_of
from fstlang.base._guards cimport spend
from fstlang.base._interning cimport Keys, Sequences, find_key, intern_key, intern_sequence, pair_key
from fstlang.fst._table cimport (
    EPSILON, IDENTITY, UNKNOWN, Arc, Builder, View, end_state, finish, is_final, make_arc, view_of,
)
from fstlang.fst.rules.twolevel._viable cimport (
    DEAD, EDGE_PAIR, RuleTable, RuleTables, Viable, bits_of, find_viable, has_bit, passes_unseen,
)

cdef enum:
    UNBUILT = -2  # the target of a move that has not been viable so far
    NO_BIT = -1
    WORD_START = -1  # these two stand for labels
    WORD_END = -2

cdef struct Move:
    int target
    int blocker  # the rule's state that was not viable last time, and most likely is not now

cdef cppclass Product:
    const RuleTable* rules
    size_t count
    Viable viable
    Sequences tuples  # a state of each rule
    vector[int] scratch
    Keys tried  # a tuple and a label
    vector[size_t] first_moves  # for each of those; it has a move for each pair that reads the label
    vector[Move] moves
    Keys states  # a state of the lexicon, a tuple, and whether the lexicon waits
    size_t spent


cdef bint step(Product* self, int source, int pair) noexcept:
    """Leave the rules' next states in `scratch`, unless one of them refuses the pair."""
    cdef const int* current = self.tuples.items.data() + source * self.count
    cdef const RuleTable* rule
    cdef size_t index
    for index in range(self.count):
        rule = &self.rules[index]
        self.scratch[index] = rule.moves[<size_t>current[index] * rule.classes + rule.class_of[pair]]
        if self.scratch[index] == DEAD:
            return False
    return True


cdef int first_unviable(Product* self, const int* states, const uint32_t* viable) noexcept:
    cdef size_t index
    for index in range(self.count):
        if not has_bit(viable, self.rules[index].first_bit + states[index]):
            return self.rules[index].first_bit + states[index]
    return NO_BIT


cdef Move* moves_on(Product* self, int source, int label, size_t choices) except? NULL:
    cdef size_t known = intern_key(&self.tried, pair_key(source, label))
    if known == self.first_moves.size():
        self.first_moves.push_back(self.moves.size())
        self.moves.insert(self.moves.end(), choices, Move(UNBUILT, NO_BIT))
    return self.moves.data() + self.first_moves[known]


cdef int follow(Product* self, Move* move, int source, int pair, int state, bint waits) except -2:
    """The number of the state in which the rules have read the pair and the lexicon is in `state`, or DEAD."""
    cdef const uint32_t* viable = bits_of(&self.viable, self.viable.set_of[state])
    cdef int found
    if move.target == DEAD or (move.blocker != NO_BIT and not has_bit(viable, move.blocker)):
        return DEAD
    if move.target == UNBUILT:
        spend(&self.spent, self.count)
        if not step(self, source, pair):
            move.target = DEAD
            return DEAD
        found = first_unviable(self, self.scratch.data(), viable)
        if found == NO_BIT:
            move.target = intern_sequence(&self.tuples, self.scratch.data(), self.count)
    else:
        found = find_key(&self.states, pair_key(state, move.target * 2 + waits))
        if found >= 0:
            return found
        spend(&self.spent, self.count)
        found = first_unviable(self, self.tuples.items.data() + move.target * self.count, viable)
    if found != NO_BIT:
        move.blocker = found
        return DEAD
    return intern_key(&self.states, pair_key(state, move.target * 2 + waits))


cdef int stay(Product* self, int source, int state) except -2:
    """As `follow`, where the lexicon moves unseen by the rules."""
    cdef Move unmoved = Move(source, NO_BIT)
    return follow(self, &unmoved, source, EDGE_PAIR, state, False)


cdef bint accepts(Product* self, int source) except -1:
    cdef Move* move = moves_on(self, source, WORD_END, 1)
    cdef size_t index
    if move.target == UNBUILT:
        move.target = source if step(self, source, EDGE_PAIR) else DEAD
        for index in range(self.count):
            if move.target != DEAD and not self.rules[index].finals[self.scratch[index]]:
                move.target = DEAD
    return move.target != DEAD


cdef class Intersector:
    """Rules that are to hold at once. It keeps what it learns of them for the next lexicon."""

    cdef list _arrays
    cdef RuleTables _rules

    def __init__(self, list rules, size_t pairs, size_t most_stored):
        cdef int bits = 0
        self._arrays = rules
        for moves, class_of, finals in rules:
            self._rules.rules.push_back(
                RuleTable(<const int*>data_of(moves), <const int*>data_of(class_of), <const char*>data_of(finals),
                     moves.shape[1], moves.shape[0], bits)
            )
            bits += moves.shape[0]
        self._rules.words = bits // 32 + 1
        self._rules.stored, self._rules.most_stored = 0, most_stored
        self._rules.sources.resize(pairs)

    def apply(self, lexicon, vector[vector[int]] pairs_reading, vector[vector[int]] labels_written, int flags_end,
              size_t most_tuples, size_t most_arcs):
        """None if a budget is spent: that for states of the rules' intersection, or that for arcs."""
        cdef View view = view_of(lexicon)
        cdef Product product
        cdef Builder out
        cdef size_t head = 0, choice
        cdef int state, source, index, label, pair, following, upper, lower
        cdef bint lexicon_waits, has_epsilon
        cdef const Arc* arc
        cdef Move* moves
        find_viable(&product.viable, &self._rules, &view, &pairs_reading, flags_end)
        product.rules, product.count, product.spent = self._rules.rules.data(), self._rules.rules.size(), 0
        product.scratch.assign(product.count, 0)
        source = intern_sequence(&product.tuples, product.scratch.data(), product.count)
        if follow(&product, moves_on(&product, source, WORD_START, 1), source, EDGE_PAIR, 0, False) == DEAD:
            end_state(&out, INFINITY)
        while head < product.states.keys.size():
            state = product.states.keys[head] >> 32
            source = <unsigned>product.states.keys[head] >> 1
            lexicon_waits = product.states.keys[head] & 1
            head += 1
            has_epsilon = False
            for index in range(view.offsets[state], view.offsets[state + 1]):
                arc = &view.arcs[index]
                label = arc.lower
                if passes_unseen(&pairs_reading, label, flags_end):
                    has_epsilon = True
                    if not lexicon_waits:
                        following = stay(&product, source, arc.target)
                        if following != DEAD:
                            out.arcs.push_back(make_arc(arc.upper, label, following, arc.weight))
                    continue
                moves = moves_on(&product, source, label, pairs_reading[label].size())
                for choice in range(pairs_reading[label].size()):
                    pair = pairs_reading[label][choice]
                    following = follow(&product, moves + choice, source, pair, arc.target, False)
                    if following != DEAD:
                        lower = labels_written[label][choice]
                        upper = UNKNOWN if arc.upper == IDENTITY and lower != IDENTITY else arc.upper
                        out.arcs.push_back(make_arc(upper, lower, following, arc.weight))
            if pairs_reading[EPSILON].size():
                moves = moves_on(&product, source, EPSILON, pairs_reading[EPSILON].size())
            for choice in range(pairs_reading[EPSILON].size()):
                following = follow(&product, moves + choice, source, pairs_reading[EPSILON][choice], state, has_epsilon)
                if following != DEAD:
                    out.arcs.push_back(make_arc(EPSILON, labels_written[EPSILON][choice], following, 0))
            spend(&product.spent, 1 + view.offsets[state + 1] - view.offsets[state])
            end_state(&out, view.finals[state] if is_final(&view, state) and accepts(&product, source) else INFINITY)
            if product.tuples.ends.size() > most_tuples or out.arcs.size() > most_arcs:
                return None
        return finish(&out)
