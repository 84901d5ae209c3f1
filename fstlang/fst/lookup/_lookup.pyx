"""Lookup (apply up or down; Beesley and Karttunen 2003) of words in batches, with their results ranked.

`_segmenter` cuts each word, `_transitions` reads it and lists its paths, and `_paths` sorts the results. A word with
too many paths to list is handed to `by_lattice`, which is polynomial for every word. Input must be valid UTF-8.
With its transitions cached, a word takes time linear in its length and its results, but for sorting those.
"""

cimport cython
from cpython.unicode cimport PyUnicode_AsUTF8AndSize, PyUnicode_DecodeUTF8
from libc.limits cimport INT_MAX
from libc.stdint cimport int64_t
from libc.string cimport memchr
from libcpp.string cimport string
from libcpp.vector cimport vector

from fstlang.base._buffers cimport as_bytes
from fstlang.base._guards cimport heed_interrupts
from fstlang.base._interning cimport Keys, find_key, intern_key
from fstlang.base._output cimport Output, put, room_for
from fstlang.fst.lookup._best_path cimport BestPath, Suffix, find_best_path, text_of_piece
from fstlang.fst.lookup._paths cimport Result, Results, add_path, rank, text_of_path
from fstlang.fst.lookup._segmenter cimport Segmenter
from fstlang.fst.lookup._transitions cimport ACCEPTED, NEEDS_LATTICE, Transitions, Word

cdef extern from "Python.h":
    int PyGC_Disable()
    int PyGC_Enable()

cdef enum:
    BATCH = 128
    BATCH_BYTES = 1 << 13

cdef struct Utf8:
    const char* data
    size_t size


@cython.final
cdef class Searcher:
    """For one call at a time. After an exception its caches may be half built, so it must not be used again."""

    cdef Transitions transitions
    cdef Segmenter segmenter
    cdef object fresh_parts, by_lattice, unpadded, too_long
    cdef size_t longest, most_bytes, most_characters
    cdef vector[Utf8] batch
    cdef vector[Word] words
    cdef vector[int] letters
    cdef Results paths
    cdef BestPath best_path
    cdef Output best_text
    cdef Output out
    cdef Keys weights_seen
    cdef vector[string] weight_texts
    cdef size_t asked, calls  # words; and the times that one needed Python

    def __init__(self, fresh_parts, unpadded, size_t most_bytes, size_t most_characters, size_t longest, too_long):
        self.fresh_parts, self.unpadded, self.too_long = fresh_parts, unpadded, too_long
        self.most_bytes, self.most_characters, self.longest = most_bytes, most_characters, longest
        self.start_afresh()

    cdef int start_afresh(self) except -1 with gil:
        self.transitions, self.segmenter, self.by_lattice = self.fresh_parts()
        self.asked = self.calls = 0
        return 0

    def python_share(self):
        """How often the interpreter was needed, for each word."""
        return (self.calls + self.segmenter.learnt) / <double>(self.asked or 1)

    cdef int read_batch(self) except -1 nogil:
        cdef size_t index
        if self.transitions.size() > self.most_bytes or self.segmenter.segments.items.size() > self.most_characters:
            self.start_afresh()
        self.asked += self.batch.size()
        self.letters.clear()
        self.words.resize(self.batch.size())
        for index in range(self.batch.size()):
            self.words[index].first = self.letters.size()
            # A word past the limit is refused in its turn, after the answers before it.
            self.segmenter.split(
                self.batch[index].data, self.batch[index].size * (self.batch[index].size <= self.longest), &self.letters, NULL
            )
        return self.transitions.follow(&self.letters, self.words.data(), self.words.size(), INT_MAX)

    cdef inline int list_paths(self, const Word* word, Utf8 text, size_t best) except -1 nogil:
        self.paths.found.clear()
        self.paths.used = 0
        if best == 1 and word.subset == ACCEPTED and self.add_best_path(word):
            return 0
        if word.subset == NEEDS_LATTICE or word.subset == ACCEPTED and not self.transitions.add_paths(word, &self.paths):
            self.search_lattice(text, best)
        return 0

    cdef bint add_best_path(self, const Word* word) except -1 nogil:
        """Or return False, and leave it to the ways that list all paths."""
        cdef size_t length
        if not find_best_path(self.transitions, word.first, word.at, &self.best_path) or self.best_path.has_open_tie:
            return False
        cdef const Suffix* suffix = &self.best_path.suffixes[self.best_path.suffixes.size() - 1]
        cdef int64_t weight = suffix.weight
        if <size_t>suffix.length > self.transitions.most.path_bytes:
            return False
        self.best_text.used = 0
        cdef char* at = room_for(&self.best_text, suffix.length)
        while suffix.length:
            length = self.transitions.pieces[suffix.piece].length
            at = put(at, text_of_piece(self.transitions, suffix.piece), length)
            suffix = &self.best_path.suffixes[suffix.next]
        add_path(&self.paths, self.best_text.bytes.data(), self.best_text.used, weight)
        return True

    cdef int search_lattice(self, Utf8 word, size_t best) except -1 with gil:
        cdef bytes text
        heed_interrupts()
        self.calls += 1
        self.paths.found.clear()
        self.paths.used = 0
        for text, weight in self.by_lattice(PyUnicode_DecodeUTF8(word.data, word.size, NULL), best):
            add_path(&self.paths, text, len(text), weight)
        return 0

    cdef int search_unpadded(self, Utf8 padded, size_t best) except -1 with gil:
        cdef Utf8 text
        cdef Word word
        self.calls += 1
        for form in self.unpadded(PyUnicode_DecodeUTF8(padded.data, padded.size, NULL)):
            text, word = text_of(form), Word(self.letters.size(), 0, 0)
            self.segmenter.split(text.data, text.size, &self.letters, NULL)
            self.transitions.follow(&self.letters, &word, 1, INT_MAX)
            self.letters.resize(word.first)
            self.list_paths(&word, text, best)
            if self.paths.found.size():
                break
        return 0

    cdef int find(self, size_t index, size_t best) except -1 nogil:
        """Fill `paths` with the results of one word of the batch."""
        cdef Utf8 word = self.batch[index]
        if word.size > self.longest:
            with gil:
                raise self.too_long()
        self.list_paths(&self.words[index], word, best)
        if self.paths.found.empty() and self.unpadded is not None and self.segmenter.is_padded(word.data, word.size):
            self.search_unpadded(word, best)
        rank(&self.paths)
        if best and self.paths.found.size() > best:
            self.paths.found.resize(best)
        return 0

    cdef inline str decoded(self, Result path):
        return PyUnicode_DecodeUTF8(text_of_path(&self.paths, path), path.length, "replace")  # a machine of bytes

    def lookup(self, str word not None, size_t best, bint with_weights):
        cdef Utf8 text = text_of(word)
        cdef Result path
        self.batch.assign(1, text)
        self.read_batch()
        self.find(0, best)
        if with_weights:
            return [(self.decoded(path), path.weight / 1e6) for path in self.paths.found]
        return [self.decoded(path) for path in self.paths.found]

    def lookup_many(self, tuple words, size_t best):
        cdef vector[Utf8] texts
        cdef vector[size_t] sizes  # for each word: how many results, then the length of each
        cdef size_t done = 0, index, count
        cdef Result path
        for word in words:
            texts.push_back(text_of(word))
        self.out.used = 0
        with nogil:
            while done < texts.size():
                self.batch.clear()
                count = 0
                while done < texts.size() and self.batch.size() < BATCH and count < BATCH_BYTES:
                    self.batch.push_back(texts[done])
                    count += texts[done].size
                    done += 1
                self.read_batch()
                for index in range(self.batch.size()):
                    self.find(index, best)
                    sizes.push_back(self.paths.found.size())
                    for path in self.paths.found:
                        sizes.push_back(path.length)
                        put(room_for(&self.out, path.length), text_of_path(&self.paths, path), path.length)
        return as_lists(self.out.bytes.data(), sizes)

    cdef int learn_weight(self, int64_t weight, object write_weight) except -1 with gil:
        self.weight_texts.push_back(write_weight(weight / 1e6).encode())
        return intern_key(&self.weights_seen, weight)

    def answer_lines(self, bytes lines, size_t start, size_t end, size_t enough, size_t best, layout):
        """Answer the lines from `start` to `end`, or until `enough` bytes are written. Return them and where to go on."""
        cdef const char* text = lines
        cdef size_t index, taken
        cdef int number
        cdef string no_result = layout.no_result.encode(), after_input = layout.after_input.encode(), no_weight
        cdef const string* weight = &no_weight
        cdef char separator = ord(layout.separator), line_end = ord(layout.line_end)
        cdef bint repeats_input = layout.repeats_unknown_input
        cdef Utf8 word
        cdef Result path
        cdef char* at
        write_weight = layout.write_weight
        self.out.used = 0
        self.weight_texts.clear()
        self.weights_seen.keys.clear()
        self.weights_seen.slots.clear()
        with nogil:
            while start < end and self.out.used < enough:
                self.batch.clear()
                taken = start
                while taken < end and self.batch.size() < BATCH and taken - start < BATCH_BYTES:
                    word = Utf8(text + taken, <const char*>memchr(text + taken, b"\n", end - taken) - text - taken)
                    self.batch.push_back(word)
                    taken += word.size + 1
                self.read_batch()
                for index in range(self.batch.size()):
                    if self.out.used >= enough:
                        break
                    word = self.batch[index]
                    self.find(index, best)
                    start += word.size + 1
                    for path in self.paths.found:
                        if write_weight is not None:
                            number = find_key(&self.weights_seen, path.weight)
                            if number < 0:
                                number = self.learn_weight(path.weight, write_weight)
                            weight = &self.weight_texts[number]
                        at = put(room_for(&self.out, word.size + path.length + weight.size() + 2), word.data, word.size)
                        at[0] = separator
                        at = put(at + 1, text_of_path(&self.paths, path), path.length)
                        if write_weight is not None:
                            at = put(at, weight.data(), weight.size())
                        at[0] = line_end
                    if self.paths.found.empty():
                        at = room_for(&self.out, word.size * (1 + repeats_input) + 1 + no_result.size())
                        at = put(at, word.data, word.size)
                        at[0] = separator
                        put(put(at + 1, word.data, word.size * repeats_input), no_result.data(), no_result.size())
                    if after_input.size():
                        put(room_for(&self.out, after_input.size()), after_input.data(), after_input.size())
        return as_bytes(self.out.bytes.data(), self.out.used), start


cdef list as_lists(const char* text, const vector[size_t]& sizes):
    cdef size_t at = 0, index
    cdef list answers = [], results
    cdef bint was_collecting = PyGC_Disable()  # it would search these lists for cycles again and again
    try:
        while at < sizes.size():
            results = [None] * sizes[at]
            for index in range(sizes[at]):
                results[index] = PyUnicode_DecodeUTF8(text, sizes[at + 1 + index], "replace")
                text += sizes[at + 1 + index]
            at += 1 + sizes[at]
            answers.append(results)
    finally:
        if was_collecting:
            PyGC_Enable()
    return answers


cdef inline Utf8 text_of(word) except *:
    cdef Py_ssize_t size
    if not isinstance(word, str):
        raise TypeError(f"an input must be a str, not {type(word).__name__}")
    cdef const char* data = PyUnicode_AsUTF8AndSize(word, &size)
    return Utf8(data, size)
