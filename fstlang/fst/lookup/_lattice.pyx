"""The output lattice of one word (Mohri 1997), as an acceptor of UTF-8 bytes (label = FIRST_SYMBOL + byte).

It is the word composed with the machine, with one state for each (state, position, flag values) reached. So it is
linear in the word's length, however many paths there are.
"""

from libc.math cimport INFINITY
from libcpp.string cimport string
from libcpp.vector cimport vector

from fstlang.base._guards cimport spend
from fstlang.base._interning cimport Sequences, intern_sequence
from fstlang.fst._table cimport EPSILON, FIRST_SYMBOL, Arc, Builder, end_state, finish, is_epsilon_or_flag, make_arc
from fstlang.fst.lookup._index cimport (
    END, Index, InputStep, copies_input, doubt_after, find_arcs, label_read, label_written, values_after,
)

cdef enum:
    # A lattice state is these five numbers. Inside an output of several bytes, REST of them are still to be written.
    # POSITION is doubled, and 1 is added while the path is in doubt.
    STATE, POSITION, VALUES, TEXT, REST, FIELDS

cdef cppclass Lattice:
    Sequences states
    Sequences settings
    Builder out
    vector[string] texts


cdef int add_arc(Lattice* self, int target, int position, int values, int text, int rest, float weight) except -1:
    cdef int[5] state
    cdef int label = FIRST_SYMBOL + <unsigned char>self.texts[text][self.texts[text].size() - rest] if rest else EPSILON
    state[:] = [target, position, values, text if rest > 1 else 0, max(rest - 1, 0)]
    self.out.arcs.push_back(make_arc(label, label, intern_sequence(&self.states, state, FIELDS), weight))
    return 0


def lattice(Index index, list spellings, list word):
    """The word is its steps, in order of source."""
    cdef Lattice found
    cdef vector[InputStep] steps
    cdef vector[int] state = vector[int](FIELDS, 0), scratch = vector[int](index.features, 0)
    cdef vector[const Arc*] arcs
    cdef size_t head = 0, spent = 0
    cdef int values, text, here, position, in_doubt, number, last = len(word)
    cdef const Arc* arc
    cdef const InputStep* step
    found.texts = spellings
    for source, target, label, spelling, is_shorter, ends_segment, is_folded in [*word, (last, last, END, "", False, True, False)]:
        steps.push_back(InputStep(source, target, label, found.texts.size(), is_shorter, ends_segment, is_folded))
        found.texts.push_back(spelling.encode())
    intern_sequence(&found.settings, scratch.data(), scratch.size())
    intern_sequence(&found.states, state.data(), FIELDS)
    while head < found.states.ends.size():
        state.assign(found.states.items.begin() + head * FIELDS, found.states.items.begin() + (head + 1) * FIELDS)
        head += 1
        if state[REST]:
            add_arc(&found, state[STATE], state[POSITION], state[VALUES], state[TEXT], state[REST], 0)
            end_state(&found.out, INFINITY)
            continue
        here = number = state[POSITION] // 2
        while number <= last and steps[number].source == here:
            step = &steps[number]
            number += 1
            find_arcs(index, state[STATE], step.label, &arcs)
            spend(&spent, 1 + arcs.size())
            for arc in arcs:
                position, values = step.target, state[VALUES]
                if is_epsilon_or_flag(label_read(index, arc), index.flags_end):
                    position = here
                    values = values_after(index, label_read(index, arc), &found.settings, values, &scratch)
                text = step.text if copies_input(index, arc) else label_written(index, arc)
                in_doubt = doubt_after(index, arc, step, state[POSITION] % 2)
                if values >= 0 and in_doubt >= 0:
                    add_arc(&found, arc.target, 2 * position + in_doubt, values, text, found.texts[text].size(), arc.weight)
        end_state(&found.out, index.view.finals[state[STATE]] if here == last else INFINITY)
    return finish(&found.out)
