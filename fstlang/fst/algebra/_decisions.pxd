# Sets of vectors as reduced, ordered multi-valued decision diagrams (Bryant 1986; Kam and others 1998).
# A node is a variable followed by one child for each of its values. Equal sets have equal numbers.
# Results are memoized, so an operation is linear in the product of its operands' sizes.

from libc.stdint cimport uint64_t
from libcpp.vector cimport vector

from fstlang.base._guards cimport spend
from fstlang.base._interning cimport Keys, Sequences, find_key, intern_key, intern_sequence, pair_key, start_of

cdef enum:
    NONE = 0
    ALL = 1
    NO_VARIABLE = 0x7FFFFFFF
    # The operations. Those after the first two take a move in place of a second set.
    UNION = 0
    INTERSECTION = 1
    IMAGE = 2
    PREIMAGE = 3

cdef cppclass Move:
    # It changes one variable. `to` has the new value for each old one, or -1 where the move is barred.
    int variable
    vector[int] to

cdef cppclass Diagrams:
    vector[int] sizes  # of each variable
    vector[Move] moves
    Sequences nodes
    vector[Keys] asked  # by operation
    vector[vector[int]] answers
    size_t budget
    size_t spent


cdef inline int start_diagrams(Diagrams* self, size_t budget) except -1:
    cdef int[2] terminal
    self.asked.resize(4)
    self.answers.resize(4)
    self.budget, self.spent = budget, 0
    terminal[:] = [NO_VARIABLE, NONE]
    intern_sequence(&self.nodes, terminal, 2)
    terminal[1] = ALL
    return intern_sequence(&self.nodes, terminal, 2)


cdef inline int variable_of(Diagrams* self, int node) noexcept:
    return self.nodes.items[start_of(&self.nodes, node)]


cdef inline int child_of(Diagrams* self, int node, int variable, int value) noexcept:
    """`variable` must not come after the node's own."""
    return self.nodes.items[start_of(&self.nodes, node) + 1 + value] if variable_of(self, node) == variable else node


cdef inline int node_of(Diagrams* self, vector[int]* row) except -1:
    cdef size_t at
    for at in range(2, row.size()):
        if row[0][at] != row[0][1]:
            return intern_sequence(&self.nodes, row.data(), row.size())
    return row[0][1]


cdef inline int remember(Diagrams* self, int operation, uint64_t key, vector[int]* row) except -1:
    """Raises OverflowError when the budget is spent."""
    cdef int node = node_of(self, row)
    intern_key(&self.asked[operation], key)
    self.answers[operation].push_back(node)
    spend(&self.spent, row.size())
    if self.budget < row.size():
        raise OverflowError
    self.budget -= row.size()
    return node


cdef inline int combined(Diagrams* self, int operation, int a, int b) except -1:
    if a > b:
        a, b = b, a
    if a == b:
        return a
    if a == NONE:
        return b if operation == UNION else NONE
    if a == ALL:
        return ALL if operation == UNION else b
    cdef int known = find_key(&self.asked[operation], pair_key(a, b))
    if known >= 0:
        return self.answers[operation][known]
    cdef int variable = min(variable_of(self, a), variable_of(self, b)), value
    cdef vector[int] row = vector[int](1, variable)
    for value in range(self.sizes[variable]):
        row.push_back(combined(self, operation, child_of(self, a, variable, value), child_of(self, b, variable, value)))
    return remember(self, operation, pair_key(a, b), &row)


cdef inline int moved(Diagrams* self, int operation, int node, int move) except -1:
    """The vectors that the move makes of the set's, or those that it takes into the set."""
    if node == NONE:
        return NONE
    cdef int known = find_key(&self.asked[operation], pair_key(node, move))
    if known >= 0:
        return self.answers[operation][known]
    cdef int variable = min(variable_of(self, node), self.moves[move].variable), value, to
    cdef vector[int] row = vector[int](1 + self.sizes[variable], NONE)
    row[0] = variable
    for value in range(self.sizes[variable]):
        if variable != self.moves[move].variable:
            row[1 + value] = moved(self, operation, child_of(self, node, variable, value), move)
            continue
        to = self.moves[move].to[value]
        if to >= 0 and operation == IMAGE:
            row[1 + to] = combined(self, UNION, row[1 + to], child_of(self, node, variable, value))
        elif to >= 0:
            row[1 + value] = child_of(self, node, variable, to)
    return remember(self, operation, pair_key(node, move), &row)


cdef inline int all_zero(Diagrams* self) except -1:
    cdef int node = ALL, variable
    cdef vector[int] row
    for variable in range(<int>self.sizes.size() - 1, -1, -1):
        row.assign(1 + self.sizes[variable], NONE)
        row[0], row[1] = variable, node
        node = node_of(self, &row)
    return node


cdef inline bint contains(Diagrams* self, int node, const int* values) noexcept:
    cdef const int* row
    while node > ALL:
        row = &self.nodes.items[start_of(&self.nodes, node)]
        node = row[1 + values[row[0]]]
    return node == ALL
