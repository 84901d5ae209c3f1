"""Segmentation by a trie (Fredkin 1960): cut valid UTF-8 into the shortest stretches that no symbol crosses.

So every way to split the word into symbols is a way to split each segment. Symbols are matched by their base
characters alone, which makes the cuts the same for all Unicode-equivalent spellings. Python is asked once for each
distinct segment's number, which is above 0; a 0 ends the word. Time is the word's length times the longest symbol's.
"""

cimport cython

from fstlang.base._interning cimport find_key, intern_key, intern_sequence, pair_key


cdef inline Character* character_of(Segmenter self, int code) except NULL nogil:
    if <size_t>code >= self.characters.size() or not self.characters[code].node:
        self.meet(code)
    return &self.characters[code]


cdef inline int following(Segmenter self, int node, int code) noexcept nogil:
    """The child in the trie, or 0."""
    if code == self.nodes[node].next_code:
        return self.nodes[node].next_node
    return find_key(&self.branches, pair_key(node, code)) + 1 if self.nodes[node].continuations > 1 else 0


cdef inline int after_letter(Segmenter self, const unsigned char* text, size_t length, size_t* place) except -1 nogil:
    """Move past one character and those that join it, and return its code."""
    cdef int code = next_code(text, place)
    cdef size_t ahead = place[0]
    while ahead < length and not character_of(self, next_code(text, &ahead)).base:
        place[0] = ahead
    return code


cdef size_t segment_end(Segmenter self, const unsigned char* text, size_t length, size_t start) except 0 nogil:
    cdef size_t end = start, place
    cdef int node, code
    while True:
        code = after_letter(self, text, length, &start)
        node, place, end = character_of(self, code).node, start, max(end, start)
        while node and place < length and self.nodes[node].continuations:
            code = after_letter(self, text, length, &place)
            code = character_of(self, code).base
            node = following(self, node, code)
            if self.nodes[node].is_symbol:
                end = max(end, place)
        if start == end:
            return end


cdef int segment_number(Segmenter self, const unsigned char* text, size_t start, size_t end) except -1 nogil:
    cdef size_t place = start, seen
    self.codes.clear()
    while place < end:
        self.codes.push_back(next_code(text, &place))
    seen = intern_sequence(&self.segments, self.codes.data(), self.codes.size())
    self.segment_numbers.resize(self.segments.ends.size())
    if not self.segment_numbers[seen]:
        self.segment_numbers[seen] = self.learn(text + start, end - start)
    return self.segment_numbers[seen]


@cython.final
cdef class Segmenter:
    def __init__(self, list symbols, describe, number_of):
        """`symbols` are spelt in bases. `describe` gives a character's base, or "", and its role."""
        cdef int node
        self.describe, self.number_of = describe, number_of
        self.nodes.push_back(TrieNode(False, False, 0, -1, 0, 0))
        ends = []
        for symbol in symbols:
            node = 0
            for character in symbol:
                node = self.child(node, ord(character))
            self.nodes[node].is_symbol = True
            ends.append(node)
        for symbol, end in zip(symbols, ends):
            for start in range(1, len(symbol)):
                node = 0
                for at in range(start, len(symbol)):
                    node = following(self, node, ord(symbol[at]))
                    if not node:
                        break
                if node and self.nodes[node].continuations:
                    self.nodes[end].overlaps = True
                    break

    cdef int meet(self, int code) except -1 with gil:
        base, role = self.describe(chr(code))
        cdef int base_code = ord(base) if base else 0
        if <size_t>code >= self.characters.size():
            self.characters.resize(code + 1)
        self.characters[code] = Character(self.child(0, base_code), 0, base_code, role)
        return 0

    cdef int child(self, int node, int code) except -1:
        cdef size_t child = intern_key(&self.branches, pair_key(node, code)) + 1
        if child == self.nodes.size():
            self.nodes.push_back(TrieNode(False, False, 0, -1, 0, 0))
            self.nodes[node].continuations = min(self.nodes[node].continuations + 1, 2)
            self.nodes[node].next_code, self.nodes[node].next_node = code, child
        return child

    cdef int learn(self, const unsigned char* text, size_t length) except -1 with gil:
        self.learnt += 1
        return self.number_of((<const char*>text)[:length].decode("utf-8"))

    cdef int split(self, const char* word, size_t length, vector[int]* numbers, vector[int]* ends) except -1 nogil:
        """Append the word's segments, and their ends unless that is NULL. Only marks and overlaps need `segment_end`."""
        cdef const unsigned char* text = <const unsigned char*>word
        cdef size_t start = 0, previous, end = 0, place
        cdef int node, longer, code, first
        cdef bint is_plain
        cdef Character character
        while end < length:
            if ends and end:
                ends.push_back(end)
            previous, start = start, end
            first = next_code(text, &end)
            if <size_t>first < self.characters.size() and self.characters[first].number:
                numbers.push_back(self.characters[first].number)
                continue
            character = character_of(self, first)[0]
            node = longer = character.node
            if character.base and not self.nodes[node].continuations:
                self.characters[first].number = self.learn(text + start, end - start)
                numbers.push_back(self.characters[first].number)
                continue
            is_plain, place = first and character.base == first, end
            while is_plain and place < length and self.nodes[longer].continuations:
                code = next_code(text, &place)
                longer = following(self, longer, code)
                if not longer:
                    is_plain = character_of(self, code).base == code
                    break
                if self.nodes[longer].is_symbol:
                    node, end = longer, place
            if is_plain and not self.nodes[node].overlaps:
                if not self.nodes[node].number:
                    self.nodes[node].number = self.learn(text + start, end - start)
                numbers.push_back(self.nodes[node].number)
                continue
            if start and not character.base:
                numbers.pop_back()
                start = previous
                if ends:
                    ends.pop_back()
            end = segment_end(self, text, length, start)
            numbers.push_back(segment_number(self, text, start, end))
        if ends and end:
            ends.push_back(end)
        numbers.push_back(0)
        return 0

    cdef bint is_padded(self, const char* word, size_t length) except -1 nogil:
        """Whether the word has a blank at an end, or an invisible character anywhere."""
        cdef size_t place = 0
        cdef int role = 0, wanted = BLANK | INVISIBLE
        while place < length:
            role = character_of(self, next_code(<const unsigned char*>word, &place)).role
            if role & wanted:
                return True
            wanted = INVISIBLE
        return role != 0

    def numbers(self, str word):
        cdef bytes text = word.encode("utf-8")
        cdef vector[int] numbers
        self.split(text, len(text), &numbers, NULL)
        numbers.pop_back()
        return numbers
