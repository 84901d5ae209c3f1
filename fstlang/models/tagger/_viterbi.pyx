"""The Viterbi algorithm (Viterbi 1967) with a beam, and forward-backward (Rabiner 1989) over the same trellis.

Scores are natural logarithms. A word is given as rows of a sparse table of weights, whose sum scores its tags; the
caller has checked every index. The tag numbered `tags` is the edge of the sentence. With trigrams a cell stands for a
pair of tags. For N words and T tags it takes O(N T^2) time and O(N T) cells; with trigrams, T times as much of each.
"""

from libc.math cimport INFINITY, exp, fabs, log, log1p
from libcpp.algorithm cimport lower_bound
from libcpp.vector cimport vector

from fstlang.base._buffers cimport as_bytes, data_of
from fstlang.base._guards cimport heed_interrupts
from fstlang.base._memory cimport prefetch

cdef extern from *:
    """
    // In blocks of four, which compilers turn into vector instructions.
    static inline void add_blocks(double* __restrict sums, const double* __restrict row, int size) {
        for (const double* end = row + size; row < end; row += 4, sums += 4) {
            sums[0] += row[0], sums[1] += row[1], sums[2] += row[2], sums[3] += row[3];
        }
    }
    """
    void add_blocks(double* sums, const double* row, int size) noexcept nogil

cdef struct TrellisCell:
    int tag
    int first  # the cells from `first` up to `last` lead here, and `back` is the best of them
    int last
    int back
    double score
    double emission
    double norm  # taken off every step out of this cell

cdef struct Choice:
    int tag
    double score

cdef struct SparseView:
    const int* offsets
    const int* tags
    const double* weights

cdef cppclass Sweep:
    vector[TrellisCell] cells
    vector[int] ends  # of the columns, of which the first and the last are the edges
    vector[Choice] choices
    vector[double] sums
    vector[double] exps
    vector[double] step_exps
    size_t work

cdef enum:
    WORK_BETWEEN_SIGNALS = 20000000

# Paths this close are tied, and the earlier tag wins, however the logarithms were rounded.
cdef double ROUNDING = 1e-11


cdef SparseView sparse_of(table) except *:
    return SparseView(
        <const int*>data_of(table.offsets), <const int*>data_of(table.tags), <const double*>data_of(table.weights)
    )


cdef inline double log_add(double one, double other) noexcept nogil:
    if one == -INFINITY or other == -INFINITY:
        return max(one, other)
    return max(one, other) + log1p(exp(-fabs(one - other)))


cdef inline int count_work(Sweep* sweep, size_t work) except -1 nogil:
    sweep.work += work
    if sweep.work > WORK_BETWEEN_SIGNALS:
        sweep.work = 0
        heed_interrupts()
    return 0


cdef class Decoder:
    cdef object kept, too_large
    cdef int tags
    cdef size_t most_cells
    cdef bint closed, normalizes, has_contexts
    cdef SparseView rows, followers
    cdef const double* transitions
    cdef const int* context_of
    cdef const double* backoffs
    cdef vector[double] transition_exps, best_steps_into
    cdef vector[double] margins  # [a, b]: the most that a path at b can gain on one at a with its next step
    # Rows that are well filled, as those of the commonest features are, are also kept whole.
    cdef int padded
    cdef vector[double] whole_rows
    cdef vector[int] whole_number

    def __init__(self, scores, bint closed, bint normalizes, size_t most_cells, too_large):
        """With `closed`, a word has one row, and only the tags in it. With `normalizes`, each step sums to one."""
        cdef size_t index
        self.kept, self.too_large = scores, too_large
        rows, transitions, contexts = scores.rows, scores.transitions, scores.contexts
        self.tags = len(transitions) - 1
        self.closed, self.normalizes, self.most_cells = closed, normalizes, most_cells
        self.rows = sparse_of(rows)
        self.transitions = <const double*>data_of(transitions)
        self.has_contexts = contexts is not None
        if self.has_contexts:
            self.context_of = <const int*>data_of(contexts.numbers)
            self.backoffs = <const double*>data_of(contexts.backoffs)
            self.followers = sparse_of(contexts.followers)
        if normalizes:
            for index in range(<size_t>transitions.size):
                self.transition_exps.push_back(exp(self.transitions[index]))
        self.best_steps_into = transitions.max(0).tolist()
        if not normalizes:
            self.margins = [gain + 10 * ROUNDING for gain in scores.margins()]
        self.padded = (self.tags + 3) // 4 * 4
        if not closed:
            self.keep_whole_rows(len(rows.offsets) - 1)

    cdef int keep_whole_rows(self, int size) except -1:
        cdef int row, index
        cdef size_t start
        self.whole_number.assign(size, -1)
        for row in range(size):
            if 4 * (self.rows.offsets[row + 1] - self.rows.offsets[row]) >= self.padded:
                start = self.whole_rows.size()
                self.whole_number[row] = start // self.padded
                self.whole_rows.resize(start + self.padded)
                for index in range(self.rows.offsets[row], self.rows.offsets[row + 1]):
                    self.whole_rows[start + self.rows.tags[index]] = self.rows.weights[index]
        return 0

    cdef inline double step(self, const TrellisCell* cells, int source, int tag) noexcept nogil:
        cdef const TrellisCell* cell = &cells[source]
        cdef double score = self.transitions[cell.tag * (self.tags + 1) + tag] - cell.norm
        if not self.has_contexts:
            return score
        cdef int context = self.context_of[cells[cell.back].tag * (self.tags + 1) + cell.tag]
        if context < 0:
            return score
        cdef int* listed = <int*>self.followers.tags
        cdef int* end = listed + self.followers.offsets[context + 1]
        cdef int* found = lower_bound(listed + self.followers.offsets[context], end, tag)
        if found != end and found[0] == tag:
            return self.followers.weights[found - listed] - cell.norm
        return score + self.backoffs[context]

    cdef int score_word(self, Sweep* sweep, const int* row, const int* end) except -1 nogil:
        cdef SparseView rows = self.rows
        cdef int index
        if self.closed:
            sweep.choices.clear()
            for index in range(rows.offsets[row[0]], rows.offsets[row[0] + 1]):
                sweep.choices.push_back(Choice(rows.tags[index], rows.weights[index]))
            return 0
        sweep.sums.assign(self.padded, 0)
        cdef double* sums = sweep.sums.data()
        while row < end:
            if self.whole_number[row[0]] >= 0:
                add_blocks(sums, &self.whole_rows[<size_t>self.whole_number[row[0]] * self.padded], self.padded)
            else:
                for index in range(rows.offsets[row[0]], rows.offsets[row[0] + 1]):
                    sums[rows.tags[index]] += rows.weights[index]
            row += 1
        sweep.choices.resize(self.tags)
        for index in range(self.tags):
            sweep.choices[index] = Choice(index, sums[index])
        return 0

    cdef void fetch_ahead(self, const int* offsets, const int* rows, int words) noexcept nogil:
        """Ask for the weights of the next word, and for where those of the word after it lie."""
        cdef int at
        for at in range(offsets[1], offsets[min(2, words)]):
            prefetch(self.rows.tags + self.rows.offsets[rows[at]])
            prefetch(self.rows.weights + self.rows.offsets[rows[at]])
        for at in range(offsets[min(2, words)], offsets[min(3, words)]):
            prefetch(self.rows.offsets + rows[at])
            if not self.closed:
                prefetch(&self.whole_number[rows[at]])

    cdef int prune_choices(self, Sweep* sweep, int start, double beam) except -1 nogil:
        """Drop the choices that would fall outside the beam even by the best step from the leading cell's score."""
        cdef const TrellisCell* leader = &sweep.cells[start]
        cdef Choice* choices = sweep.choices.data()
        cdef size_t index, kept = 0
        cdef double reached = -INFINITY
        for index in range(start, sweep.cells.size()):
            if sweep.cells[index].score - sweep.cells[index].norm > leader.score - leader.norm:
                leader = &sweep.cells[index]
        cdef const double* steps = self.transitions + leader.tag * (self.tags + 1)
        for index in range(sweep.choices.size()):
            reached = max(reached, steps[choices[index].tag] + choices[index].score)
        for index in range(sweep.choices.size()):
            choices[kept] = choices[index]
            kept += self.best_steps_into[choices[index].tag] + choices[index].score >= reached - beam
        sweep.choices.resize(kept)
        return 0

    cdef const double* exps_in_context(self, Sweep* sweep, int source, const double* exps) except NULL nogil:
        """The factors of the steps out of a cell that stands for two tags, from those for its last tag alone."""
        cdef const TrellisCell* cell = &sweep.cells[source]
        cdef int context = self.context_of[sweep.cells[cell.back].tag * (self.tags + 1) + cell.tag], index
        if context < 0:
            return exps
        cdef double backoff = exp(self.backoffs[context])
        sweep.step_exps.resize(self.tags + 1)
        for index in range(self.tags + 1):
            sweep.step_exps[index] = exps[index] * backoff
        for index in range(self.followers.offsets[context], self.followers.offsets[context + 1]):
            sweep.step_exps[self.followers.tags[index]] = exp(self.followers.weights[index])
        return sweep.step_exps.data()

    cdef int normalize(self, Sweep* sweep, int start, int end) except -1 nogil:
        cdef double top = -INFINITY, total
        cdef size_t index
        cdef int source
        cdef const double* exps
        sweep.exps.resize(sweep.choices.size())
        for index in range(sweep.choices.size()):
            top = max(top, sweep.choices[index].score)
        for index in range(sweep.choices.size()):
            sweep.exps[index] = exp(sweep.choices[index].score - top)
        for source in range(start, end):
            exps, total = &self.transition_exps[sweep.cells[source].tag * (self.tags + 1)], 1e-300
            if self.has_contexts:
                exps = self.exps_in_context(sweep, source, exps)
            for index in range(sweep.choices.size()):
                total += sweep.exps[index] * exps[sweep.choices[index].tag]
            sweep.cells[source].norm = top + log(total)
        return 0

    cdef int add_column(self, Sweep* sweep, int start, bint by_pairs, double beam, bint greedy) except -1 nogil:
        """Cells with one tag stand together, so the sources of a pair of tags are a run."""
        cdef int end = sweep.cells.size(), source, kept = end
        cdef double top = -INFINITY, score
        cdef size_t index
        cdef TrellisCell cell
        cdef const TrellisCell* cells
        cdef const double* margins = NULL
        cdef int leader = 0
        cell.norm = 0
        for index in range(sweep.choices.size()):
            cell.tag, cell.emission, cell.last = sweep.choices[index].tag, sweep.choices[index].score, start
            while cell.last < end:
                cells = sweep.cells.data()
                cell.first = cell.back = cell.last
                cell.last = cell.last + 1 if by_pairs else end
                while cell.last < end and cells[cell.last].tag == cells[cell.first].tag:
                    cell.last += 1
                cell.score = -INFINITY
                for source in range(cell.first, cell.last):
                    score = cells[source].score + self.step(cells, source, cell.tag)
                    if score > cell.score + ROUNDING:
                        cell.score, cell.back = score, source
                cell.score += cell.emission
                if cell.score > top:
                    top, leader = cell.score, cell.tag
                if cell.score >= top - beam:
                    sweep.cells.push_back(cell)
            count_work(sweep, end - start)
        if beam < INFINITY and self.margins.size():
            margins = &self.margins[leader * (self.tags + 1)]
        for index in range(end, sweep.cells.size()):
            score = top - (0 if greedy else min(beam, margins[sweep.cells[index].tag]) if margins else beam)
            if sweep.cells[index].score >= score and not (greedy and kept > end):
                sweep.cells[kept] = sweep.cells[index]
                kept += 1
        sweep.cells.resize(kept)
        sweep.ends.push_back(kept)
        if sweep.cells.size() > self.most_cells:
            with gil:
                raise self.too_large()
        return top > -INFINITY

    cdef int fill(
        self, Sweep* sweep, const int* offsets, const int* rows, int words, double beam, bint greedy
    ) except -2 nogil:
        """The first word that no path gets past, `words` if none can end, or -1 if all is well."""
        cdef int word, start = 0, end
        sweep.cells.assign(1, TrellisCell(self.tags, 0, 0, 0, 0, 0, 0))
        sweep.ends.assign(1, 1)
        for word in range(words + 1):
            end = sweep.cells.size()
            if word == words:
                sweep.choices.assign(1, Choice(self.tags, 0))
            else:
                self.fetch_ahead(offsets + word, rows, words - word)
                self.score_word(sweep, rows + offsets[word], rows + offsets[word + 1])
                if self.normalizes:
                    self.normalize(sweep, start, end)
                    count_work(sweep, (end - start) * sweep.choices.size())
                count_work(sweep, (offsets[word + 1] - offsets[word] + 1) * sweep.choices.size())
                if not self.has_contexts:
                    self.prune_choices(sweep, start, beam)
            if not self.add_column(sweep, start, self.has_contexts and word < words, beam, greedy):
                return word
            if <int>sweep.cells.size() == end:
                return word
            start = end
        return -1

    def best_tags(self, word_offsets, word_rows, sentence_ends, double beam, bint greedy):
        """A tag for each word, or -1 throughout a sentence with no path. Paths `beam` behind the best are dropped."""
        cdef const int* offsets = <const int*>data_of(word_offsets)
        cdef const int* rows = <const int*>data_of(word_rows)
        cdef const int* ends = <const int*>data_of(sentence_ends)
        cdef int sentences = len(sentence_ends), sentence, start = 0, word, at
        cdef vector[int] best = vector[int](len(word_offsets) - 1, -1)
        cdef Sweep sweep
        sweep.work = 0
        with nogil:
            for sentence in range(sentences):
                if self.fill(&sweep, offsets + start, rows, ends[sentence] - start, beam, greedy) < 0:
                    at = sweep.cells.size() - 1
                    for word in range(ends[sentence] - 1, start - 1, -1):
                        at = sweep.cells[at].back
                        best[word] = sweep.cells[at].tag
                start = ends[sentence]
        return as_bytes(best.data(), 4 * best.size())

    def steps(self, const unsigned char[::1] listed):
        """The score of every step between the cells that `trellis` has given, by their target and then their source."""
        cdef const TrellisCell* cells = <const TrellisCell*>&listed[0]
        cdef vector[double] scores
        cdef int at, source
        for at in range(1, listed.shape[0] // sizeof(TrellisCell)):
            for source in range(cells[at].first, cells[at].last):
                scores.push_back(self.step(cells, source, cells[at].tag))
        return as_bytes(scores.data(), 8 * scores.size())

    def trellis(self, word_offsets, word_rows, step_counts):
        """Of one sentence: where it is stuck; the cells; the ends of the columns; the forward and backward scores.

        The expected number of steps from each tag to each is added to `step_counts`, unless that is None.
        """
        cdef const int* offsets = <const int*>data_of(word_offsets)
        cdef const int* rows = <const int*>data_of(word_rows)
        cdef double* counts = NULL
        cdef int words = len(word_offsets) - 1, stuck, size, at, source
        cdef vector[double] forward, backward
        cdef double onward
        cdef const TrellisCell* cells
        cdef Sweep sweep
        sweep.work = 0
        if step_counts is not None:
            counts = <double*>data_of(step_counts)
        with nogil:
            stuck = self.fill(&sweep, offsets, rows, words, INFINITY, False)
            cells, size = sweep.cells.data(), sweep.cells.size()
            forward.assign(size, -INFINITY)
            backward.assign(size, -INFINITY)
            forward[0] = 0
            for at in range(1, size):
                for source in range(cells[at].first, cells[at].last):
                    forward[at] = log_add(forward[at], forward[source] + self.step(cells, source, cells[at].tag))
                forward[at] += cells[at].emission
                count_work(&sweep, 10 * (cells[at].last - cells[at].first))
            if stuck < 0:
                backward[size - 1] = 0
                for at in range(size - 1, 0, -1):
                    for source in range(cells[at].first, cells[at].last):
                        onward = self.step(cells, source, cells[at].tag) + cells[at].emission + backward[at]
                        backward[source] = log_add(backward[source], onward)
                        if counts:
                            counts[cells[source].tag * (self.tags + 1) + cells[at].tag] += exp(
                                forward[source] + onward - forward[size - 1]
                            )
                    count_work(&sweep, 10 * (cells[at].last - cells[at].first))
        return (
            stuck,
            as_bytes(cells, size * sizeof(TrellisCell)),
            as_bytes(sweep.ends.data(), 4 * sweep.ends.size()),
            as_bytes(forward.data(), 8 * forward.size()),
            as_bytes(backward.data(), 8 * backward.size()),
        )
