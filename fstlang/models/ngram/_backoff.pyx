"""Scoring words with an n-gram model in back-off form (Katz 1987), as in an ARPA file.

The trie must have passed the checks in trie.py, which has its layout.
A state is the longest context that the model has. A word costs one search, in the trie or in a hash table, for each
order that it backs off through.
"""

cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libcpp.vector cimport vector

from fstlang.base._buffers cimport as_bytes, data_of
from fstlang.base._guards cimport spend
from fstlang.base._interning cimport mix, pair_key
from fstlang.base._memory cimport prefetch

cdef extern from "Python.h":
    # Declared here because these only read memory, and so need no GIL.
    bint Py_UNICODE_ISSPACE(Py_UCS4 letter) noexcept nogil
    Py_UCS4 PyUnicode_READ(int kind, void* data, Py_ssize_t index) noexcept nogil
    int PyUnicode_KIND(object text)
    void* PyUnicode_DATA(object text)

cdef enum:
    UNKNOWN = 0
    START = 1
    END = 2

cdef struct WordSlot:
    uint32_t hash
    int word  # 0 for an empty place
    uint32_t start  # in `letters`
    uint32_t length

cdef struct NgramSlot:
    int context  # 0 for an empty place
    int word
    float log_probability
    int state

cdef struct Scored:
    double log_probability
    int state
    int node  # the n-gram that was found


cdef inline uint64_t with_letter(uint64_t hash, Py_UCS4 letter) noexcept nogil:
    return (hash ^ <uint32_t>letter) * 0x100000001B3ULL


@cython.final
cdef class BackoffScorer:
    cdef object arrays  # keeps the memory below alive
    cdef const int* words
    cdef const int* children
    cdef const int* suffixes
    cdef const float* log_probabilities
    cdef const float* backoffs
    cdef int contexts
    cdef readonly int start
    cdef vector[WordSlot] entries
    cdef vector[Py_UCS4] letters
    cdef readonly vector[Py_UCS4] spaces_in_words  # such as U+00A0; they separate no words
    cdef vector[NgramSlot] hashed
    cdef Py_ssize_t until_hashing

    def __init__(self, trie, log_probabilities, backoffs, Py_ssize_t hash_after):
        """The n-grams are hashed once `hash_after` characters have been scored; never if that is 0."""
        self.arrays = trie.words, trie.children, trie.suffixes, log_probabilities, backoffs
        self.words = <const int*>data_of(trie.words)
        self.children = <const int*>data_of(trie.children)
        self.suffixes = <const int*>data_of(trie.suffixes)
        self.log_probabilities = <const float*>data_of(log_probabilities)
        self.backoffs = <const float*>data_of(backoffs)
        self.contexts = len(backoffs)
        self.start = 1 + START if 1 + START < self.contexts else 0
        self.until_hashing = hash_after
        self.index(trie.vocabulary)

    cdef int hash_ngrams(self) except -1:
        cdef int context, state, node, nodes = self.children[self.contexts]
        cdef size_t place
        self.hashed.resize(2 * <size_t>nodes)
        for context in range(1, self.contexts):
            for node in range(self.children[context], self.children[context + 1]):
                place = self.place_of(context, self.words[node])
                while self.hashed[place].context:
                    place = place + 1 if place + 1 < self.hashed.size() else 0
                state = self.state_of(node)
                self.hashed[place] = NgramSlot(context, self.words[node], self.log_probabilities[node], state)
        return 0

    cdef inline size_t place_of(self, int context, int word) noexcept nogil:
        return (pair_key(context, word) * 0x9E3779B97F4A7C15ULL >> 32) * self.hashed.size() >> 32

    cdef inline int state_of(self, int node) noexcept nogil:
        return node if node < self.contexts else self.suffixes[node]

    cdef int index(self, tuple vocabulary) except -1:
        cdef size_t size = 16, place, word
        cdef uint64_t hash
        cdef Py_UCS4 letter
        cdef str text
        while size < 2 * <size_t>len(vocabulary):
            size *= 2
        self.entries.resize(size)
        for word in range(1, <size_t>len(vocabulary)):
            text, hash = vocabulary[word], 0
            for letter in text:
                hash = with_letter(hash, letter)
                self.letters.push_back(letter)
                if letter > 32 and Py_UNICODE_ISSPACE(letter) and not self.is_in_words(letter):
                    self.spaces_in_words.push_back(letter)
            place = <uint32_t>mix(hash) & (size - 1)
            while self.entries[place].word:
                place = (place + 1) & (size - 1)
            self.entries[place] = WordSlot(<uint32_t>mix(hash), word, self.letters.size() - len(text), len(text))
        return 0

    cdef inline bint is_in_words(self, Py_UCS4 space) noexcept nogil:
        cdef size_t at
        for at in range(self.spaces_in_words.size()):
            if self.spaces_in_words[at] == space:
                return True
        return False

    cdef inline int word_at(self, int kind, void* data, Py_ssize_t start, size_t length, uint32_t hash) noexcept nogil:
        cdef size_t mask = self.entries.size() - 1, place = hash & mask, at
        cdef const WordSlot* entry = &self.entries[place]
        while entry.word:
            if entry.hash == hash and entry.length == length:
                at = 0
                while at < length and self.letters[entry.start + at] == PyUnicode_READ(kind, data, start + at):
                    at += 1
                if at == length:
                    return entry.word
            place = (place + 1) & mask
            entry = &self.entries[place]
        return UNKNOWN

    cdef inline Scored score(self, int state, int word) noexcept nogil:
        cdef double total = 0
        cdef int node = 1 + word, count, half
        cdef const int* child
        prefetch(self.children + min(node, self.contexts))
        while state:
            child, count = self.words + self.children[state], self.children[state + 1] - self.children[state]
            while count > 1:
                half = count >> 1
                prefetch(child + (half >> 1))
                prefetch(child + half + (half >> 1))
                child += half * (child[half] <= word)
                count -= half
            if count and child[0] == word:
                node = child - self.words
                break
            total += self.backoffs[state]
            state = self.suffixes[state]
        return Scored(total + self.log_probabilities[node], self.state_of(node), node)

    cdef inline Scored score_by_hash(self, int state, int word, int last_word) noexcept nogil:
        """As `score`, but it does not say which n-gram was found."""
        cdef double total = 0
        cdef size_t place
        cdef const NgramSlot* found
        prefetch(&self.hashed[self.place_of(1 + last_word, word)])
        while state:
            prefetch(self.backoffs + state)
            prefetch(self.suffixes + state)
            place = self.place_of(state, word)
            while self.hashed[place].context:
                found = &self.hashed[place]
                if found.context == state and found.word == word:
                    return Scored(total + found.log_probability, found.state, 0)
                place = place + 1 if place + 1 < self.hashed.size() else 0
            total += self.backoffs[state]
            state = self.suffixes[state]
        return Scored(total + self.log_probabilities[1 + word], self.state_of(1 + word), 0)

    def step(self, int state, int word):
        """The word's log probability, the state after it, and the n-gram that was found."""
        if not (0 <= state < self.contexts and 0 <= word < self.children[1] - 1):
            raise IndexError("there is no such state or word")
        cdef Scored scored = self.score(state, word)
        return scored.log_probability, scored.state, scored.node

    def score_lines(self, str text):
        """For each line, which ends in a line feed: its log probability, its tokens, and how many are unknown."""
        cdef vector[double] results
        self.read_lines(text, &results)
        return as_bytes(results.data(), results.size() * sizeof(double))

    def total(self, str text):
        """The log probability of all the lines together."""
        cdef vector[double] results
        cdef double total = 0
        cdef size_t index
        self.read_lines(text, &results)
        for index in range(0, results.size(), 3):
            total += results[index]
        return total

    cdef int read_lines(self, str text, vector[double]* results) except -1:
        cdef int kind = PyUnicode_KIND(text)
        cdef void* data = PyUnicode_DATA(text)
        cdef Py_ssize_t place, start = 0, length = len(text)
        cdef uint64_t hash = 0
        cdef Py_UCS4 letter
        cdef vector[int] line
        cdef size_t spent = 0
        if self.until_hashing > 0:
            self.until_hashing -= length
            if self.until_hashing <= 0:
                self.hash_ngrams()
        cdef bint is_hashed = self.hashed.size()  # read while no other thread can be adding them
        line.reserve(64)
        results.reserve(3)
        with nogil:
            for place in range(length):
                letter = PyUnicode_READ(kind, data, place)
                if <uint32_t>letter - 33 < 100 or not Py_UNICODE_ISSPACE(letter) or self.is_in_words(letter):
                    hash = with_letter(hash, letter)
                    continue
                if place > start:
                    line.push_back(self.word_at(kind, data, start, place - start, <uint32_t>mix(hash)))
                if letter == "\n":
                    self.score_line(&line, is_hashed, results)
                    line.clear()
                spend(&spent, place + 1 - start)
                start, hash = place + 1, 0
        return 0

    cdef inline int score_line(self, vector[int]* line, bint is_hashed, vector[double]* results) except -1 nogil:
        """A sentence's own <s> and </s> are passed over; anywhere else they are unknown words."""
        cdef size_t first = 0, last = line.size(), index, unknown = 0
        cdef Scored scored = Scored(0, self.start, 0)
        cdef double total = 0
        cdef int word = START, last_word
        while first < last and line[0][first] == START:
            first += 1
        while last > first and line[0][last - 1] == END:
            last -= 1
        for index in range(first, last + 1):
            last_word = word
            word = END if index == last else line[0][index] if line[0][index] > END else UNKNOWN
            unknown += word == UNKNOWN
            if is_hashed:
                scored = self.score_by_hash(scored.state, word, last_word)
            else:
                scored = self.score(scored.state, word)
            total += scored.log_probability
        results.push_back(total)
        results.push_back(last - first)
        results.push_back(unknown)
        return 0
