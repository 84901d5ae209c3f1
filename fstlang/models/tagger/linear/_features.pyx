"""Feature extraction: from the attributes of words to the numbers of their features, in O(words x templates).

These are feature templates as in Ratnaparkhi (1996), kept in a trie. The caller has checked every index.
A template has up to three parts, each an attribute and an offset; a feature is a template with a value for each part.
A word is a run of numbers: the run's length, a cell for each attribute, and then any lists. A cell holds a value,
or NO_VALUE, or minus the place in the run of a list: a count and that many values.
"""

from libcpp.vector cimport vector

from fstlang.base._buffers cimport as_bytes, data_of
from fstlang.base._guards cimport spend
from fstlang.base._interning cimport Keys, find_key, intern_key, pair_key

cdef enum:
    PARTS = 3
    NO_VALUE = -1
    BEYOND_THE_EDGE = 0

cdef struct Focus:
    const int** words
    int size
    int at


cdef class FeatureIndex:
    cdef vector[int] templates  # for each, PARTS pairs of attribute and offset; attribute -1 ends them early
    cdef vector[int] features  # for each, its template and PARTS values
    cdef Keys trie
    cdef vector[int] feature_at  # for each node of the trie
    cdef bint grows
    cdef vector[vector[int]] by_value  # for a template of one part, unless the index grows: the feature of each value

    def __init__(self, templates, features, bint grows):
        """An index that grows numbers each new feature that it meets, and is for one thread only."""
        cdef const int* given = <const int*>data_of(templates)
        cdef int feature, part, node
        cdef vector[int]* direct
        self.templates.assign(given, given + <size_t>templates.size)
        self.grows = grows
        given = <const int*>data_of(features)
        self.by_value.resize(len(templates))
        for feature in range(len(features)):
            if self.parts_of(given[0]) == 1 and not grows:
                direct = &self.by_value[given[0]]
                direct.resize(max(direct.size(), <size_t>given[1] + 1), -1)
                direct[0][given[1]] = feature
                self.features.insert(self.features.end(), given, given + 1 + PARTS)
            else:
                node = -1 - given[0]
                for part in range(self.parts_of(given[0])):
                    node = intern_key(&self.trie, pair_key(node, given[1 + part]))
                self.add(node, given)
            given += 1 + PARTS

    cdef inline int parts_of(self, int template) noexcept nogil:
        cdef int parts = 1
        while parts < PARTS and self.templates[2 * (template * PARTS + parts)] >= 0:
            parts += 1
        return parts

    cdef int add(self, int node, const int* feature) except -1:
        self.feature_at.resize(self.trie.keys.size(), -1)
        self.feature_at[node] = self.features.size() // (1 + PARTS)
        self.features.insert(self.features.end(), feature, feature + 1 + PARTS)
        return 0

    cdef int collect(self, const Focus* place, int* feature, int part, int node, vector[int]* found) except -1 nogil:
        cdef const int* wanted = &self.templates[2 * (feature[0] * PARTS + part)]
        cdef int at = place.at + wanted[1], count = 1, edge = BEYOND_THE_EDGE, index, child
        cdef const int* values = &place.words[at][1 + wanted[0]] if 0 <= at < place.size else &edge
        cdef bint is_last = part + 1 == PARTS or wanted[2] < 0
        if values[0] < NO_VALUE:
            values = place.words[at] - values[0]
            count, values = values[0], values + 1
        cdef vector[int]* direct = &self.by_value[feature[0]]
        for index in range(count):
            if values[index] == NO_VALUE:
                continue
            if direct.size():
                if <size_t>values[index] < direct.size() and direct[0][values[index]] >= 0:
                    found.push_back(direct[0][values[index]])
                continue
            child = find_key(&self.trie, pair_key(node, values[index]))
            feature[1 + part] = values[index]
            if child < 0 and self.grows:
                with gil:
                    child = intern_key(&self.trie, pair_key(node, values[index]))
                    if is_last:
                        self.add(child, feature)
            if child >= 0 and is_last:
                found.push_back(self.feature_at[child])
            elif child >= 0:
                self.collect(place, feature, part + 1, child, found)
        feature[1 + part] = 0
        return 0

    def find(self, bytes runs, sentence_ends):
        """The features of word `i` are `found[offsets[i]:offsets[i + 1]]`. Returns offsets and found."""
        cdef const int* run = <const int*>data_of(runs)
        cdef const int* ends = <const int*>data_of(sentence_ends)
        cdef int sentences = len(sentence_ends), sentence, start = 0, word, template
        cdef int[1 + PARTS] feature = [0, 0, 0, 0]
        cdef vector[const int*] words
        cdef vector[int] offsets = vector[int](1, 0), found
        cdef Focus place
        cdef size_t spent = 0
        with nogil:
            for sentence in range(sentences):
                words.clear()
                for word in range(start, ends[sentence]):
                    words.push_back(run)
                    run += run[0]
                for word in range(ends[sentence] - start):
                    place = Focus(words.data(), words.size(), word)
                    for template in range(<int>self.templates.size() // (2 * PARTS)):
                        feature[0] = template
                        self.collect(&place, feature, 0, -1 - template, &found)
                    spend(&spent, self.by_value.size() + found.size() - offsets.back())
                    offsets.push_back(found.size())
                start = ends[sentence]
        return as_bytes(offsets.data(), 4 * offsets.size()), as_bytes(found.data(), 4 * found.size())

    def listed(self):
        return as_bytes(self.features.data(), 4 * self.features.size())
