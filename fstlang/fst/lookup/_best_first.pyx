"""The n best distinct results of a word, exactly, in a machine with no flags, unknown symbols or negative weights.

Dijkstra's search goes forwards over pairs of a state and a place in the word. Then A* goes back along the arcs that it
met, with those distances as its exact estimate (Soong and Huang 1991). Weights are whole millionths.
"""

from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, int64_t
from libcpp.algorithm cimport pop_heap, push_heap
from libcpp.string cimport string
from libcpp.vector cimport vector

from fstlang.base._guards cimport spend
from fstlang.base._interning cimport Keys, intern_key, pair_key
from fstlang.base._memory cimport prefetch
from fstlang.fst._table cimport EPSILON, Arc
from fstlang.fst.lookup._index cimport END, Index, find_arcs, label_read, label_written

cdef extern from *:
    """
    struct Waiting {
        int64_t weight;
        int node, text, length;
        bool operator<(const Waiting& other) const {
            return weight != other.weight ? weight > other.weight : length > other.length;
        }
    };
    """
    ctypedef struct Waiting:
        int64_t weight
        int node
        int text
        int length

cdef struct Link:
    int64_t weight
    int source
    int label
    int earlier  # the link into the same node that was met before this one, or -1

cdef struct Step:
    int source
    int target
    int label

cdef enum:
    GOAL = 0
    START = 1
    USUAL_SLOTS = 4096
    MOST_TIES = 20  # followed beyond the last result, so that the caller can order equals

cdef cppclass Search:
    Keys nodes
    vector[int64_t] distances
    vector[int] last_link
    vector[Link] links
    vector[Waiting] queue
    Keys texts  # each is a byte and the number of the text after it, plus one; 0 is the empty text
    int64_t bound  # no heavier path is wanted
    int64_t slack  # nor one that is heavier than the best by more than this
    size_t spent


cdef inline int push(Search* search, Waiting entry) except -1 nogil:
    search.queue.push_back(entry)
    push_heap(search.queue.begin(), search.queue.end())
    return 0


cdef inline Waiting pop(Search* search) noexcept nogil:
    cdef Waiting entry = search.queue.front()
    pop_heap(search.queue.begin(), search.queue.end())
    search.queue.pop_back()
    return entry


cdef inline int node_of(Search* search, int state, int place) except -1 nogil:
    cdef int node = intern_key(&search.nodes, pair_key(state, place))
    if <size_t>node == search.distances.size():
        search.distances.push_back(INT64_MAX)
        search.last_link.push_back(-1)
    return node


cdef inline int reach(Search* search, int source, int state, int place, int label, float weight) except -1 nogil:
    cdef int64_t step = <int64_t>(min(<double>weight, 1e9) * 1e6 + 0.5), distance = search.distances[source] + step
    if distance > search.bound:
        return 0
    cdef int node = node_of(search, state, place)
    if distance - search.slack > search.distances[node]:
        return 0
    search.links.push_back(Link(step, source, label, search.last_link[node]))
    search.last_link[node] = search.links.size() - 1
    if distance < search.distances[node]:
        search.distances[node] = distance
        push(search, Waiting(distance, node, 0, 0))
    return 0


cdef int go_forwards(Search* search, Index index, const Step* steps, int end, size_t most_links) except -1 nogil:
    """Returns 0 if there are too many links."""
    cdef vector[const Arc*] arcs
    cdef const Arc* arc
    cdef Waiting entry
    cdef int state, place, at, target
    node_of(search, -1, -1)
    search.distances[node_of(search, 0, 0)] = 0
    push(search, Waiting(0, START, 0, 0))
    while search.queue.size():
        entry = pop(search)
        if entry.weight > search.bound:
            break
        if entry.node == GOAL or entry.weight > search.distances[entry.node]:
            continue
        state, place = search.nodes.keys[entry.node] >> 32, <int>search.nodes.keys[entry.node]
        if search.queue.size() and search.queue.front().node != GOAL:
            prefetch(index.view.arcs + index.view.offsets[search.nodes.keys[search.queue.front().node] >> 32])
        if place == end and index.view.finals[state] != INFINITY:
            reach(search, entry.node, -1, -1, EPSILON, index.view.finals[state])
            search.bound = search.distances[GOAL] + search.slack
        at = place
        while at <= end and steps[at].source == place:
            find_arcs(index, state, steps[at].label, &arcs)
            for arc in arcs:
                target = place if label_read(index, arc) == EPSILON else steps[at].target
                prefetch(index.view.offsets + arc.target)
                reach(search, entry.node, arc.target, target, label_written(index, arc), arc.weight)
            spend(&search.spent, 1 + arcs.size())
            at += 1
        if search.links.size() > most_links:
            return 0
    return 1


cdef int go_back(Search* search, const vector[string]* written, size_t best, vector[Waiting]* found) except -1 nogil:
    cdef Keys seen
    cdef Waiting entry
    cdef Link link
    cdef int at, text, byte, size
    cdef size_t known
    search.queue.clear()
    if search.distances[GOAL] < INT64_MAX:
        push(search, Waiting(search.distances[GOAL], GOAL, 0, 0))
    while search.queue.size() and found.size() < best + MOST_TIES:
        entry = pop(search)
        if found.size() >= best and entry.weight > found.back().weight:
            break
        known = seen.keys.size()
        if <size_t>intern_key(&seen, pair_key(entry.node, entry.text)) < known:
            continue
        if entry.node == START:
            found.push_back(entry)
        at = search.last_link[entry.node]
        while at >= 0:
            link, text = search.links[at], entry.text
            at = link.earlier
            link.weight += entry.weight - search.distances[entry.node] + search.distances[link.source]
            spend(&search.spent, 1)
            if link.weight <= search.bound:
                size = written[0][link.label].size()
                for byte in range(size - 1, -1, -1):
                    text = 1 + intern_key(&search.texts, pair_key(<unsigned char>written[0][link.label][byte], text))
                push(search, Waiting(link.weight, link.source, text, entry.length + size))
    return 0


cdef class Ranker:
    cdef Index index
    cdef vector[string] written

    def __init__(self, Index index, list written):
        self.index, self.written = index, written

    def best(self, list word, size_t best, int64_t slack, size_t most_links):
        """Texts within `slack` of the best, with their weights; None past the limit. The word is its steps, in order."""
        cdef vector[Step] steps
        cdef vector[Waiting] found
        cdef Search search
        cdef Waiting entry
        cdef string text
        cdef int end = len(word), fits
        for step in word:
            steps.push_back(Step(step[0], step[1], step[2]))
        steps.push_back(Step(end, end, END))
        search.bound, search.slack, search.spent = INT64_MAX, slack, 0
        search.nodes.slots.resize(USUAL_SLOTS)
        with nogil:
            fits = go_forwards(&search, self.index, steps.data(), end, most_links)
            if fits:
                go_back(&search, &self.written, best, &found)
        results = []
        for entry in found:
            text.clear()
            while entry.text:
                text.push_back(search.texts.keys[entry.text - 1] >> 32)
                entry.text = <int>search.texts.keys[entry.text - 1]
            results.append((text, entry.weight))
        return results if fits else None
