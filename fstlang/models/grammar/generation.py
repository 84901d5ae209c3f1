"""The sentences of a grammar: shortest first, or at random. Each is one that the grammar parses."""

import random
import warnings
from collections.abc import Iterable, Iterator
from functools import cache, partial
from heapq import heappop, heappush
from itertools import count, islice

import numpy as np

from fstlang.base.diagnostics import MoreResults
from fstlang.base.limits import LimitError, too_large
from fstlang.fst.algebra.paths import best_pairs, random_pairs
from fstlang.models.grammar import limits
from fstlang.models.grammar.parsing.binarize import binarize
from fstlang.models.grammar.parsing.grounding import ByLength
from fstlang.models.grammar.parsing.parser import Parser
from fstlang.models.grammar.parsing.tables import NONE, ROOT, ParseTables
from fstlang.models.grammar.parsing.word_classes import WordClasses
from fstlang.models.grammar.rules.ruleset import Terminal
from fstlang.models.grammar.yields import Yield, Yields

ATTEMPTS = 1_000
DEEP_ATTEMPTS = 10
BREVITY = 0.7  # without probabilities, each further word makes a sentence this much less likely
SETTLING_ROUNDS = 300
# Where features have no bound, random sentences use the categories of this many words, or of fewer if those are many.
UNBOUNDED_LENGTH = 12
ENOUGH_RULES = 500


def _speakable(tables: ParseTables) -> ParseTables:
    is_spelt = np.array([terminal.kind != "unknown" for terminal in tables.terminals], np.bool_)
    return tables.keeping(slice(None), is_spelt[tables.lexicon[:, 0]]).trimmed()


def _members(classes: WordClasses, terminal: Terminal, candidates: Iterable[str]) -> Iterator[str]:
    """A machine also lists texts that are no words to the parser, such as the empty one."""
    misses = 0
    for word in candidates:
        misses = 0 if classes.holds(terminal, word) else misses + 1
        if not misses:
            yield word
        elif misses == ATTEMPTS:
            return


class _TerminalWords:
    """The words of a terminal, the morphology's best first, listed as far as they are wanted."""

    def __init__(self, terminal: Terminal, classes: WordClasses | None) -> None:
        self.found = [terminal.text] if terminal.kind == "text" else []
        self._rest: Iterator[str] = iter(())
        if classes and terminal.kind == "word":
            self._rest = _members(classes, terminal, (pair.lower for pair in best_pairs(classes.words_in(terminal))))

    def has(self, index: int) -> bool:
        self.found += islice(self._rest, max(index + 1 - len(self.found), 0))
        return index < len(self.found)


def _spelt(patterns: Iterator[list[_TerminalWords]]) -> Iterator[str]:
    """Diagonally, so that a pattern with endlessly many spellings does not hold up the next."""
    order = count()
    queue: list[tuple[int, int, list[_TerminalWords], tuple[int, ...], int]] = []
    for rank in count():
        pattern = next(patterns, None)
        if pattern is None and not queue:
            return
        if pattern is not None and all(words.has(0) for words in pattern):
            heappush(queue, (rank, next(order), pattern, (0,) * len(pattern), 0))
        while queue and queue[0][0] <= rank:
            _, _, pattern, choice, first = heappop(queue)
            yield " ".join(words.found[index] for words, index in zip(pattern, choice, strict=True))
            for at in range(first, len(pattern)):
                if pattern[at].has(choice[at] + 1):
                    further = (*choice[:at], choice[at] + 1, *choice[at + 1 :])
                    heappush(queue, (rank + 1, next(order), pattern, further, at))


def _growing_tables(parser: Parser, longest: int) -> Iterator[tuple[ParseTables, float]]:
    """Tables, each with the length up to which it is right. The last is right for all."""
    while (tables := parser.tables or binarize(parser.rules, partial(ByLength, longest=longest))).is_cut:
        yield _speakable(tables), longest
        if longest > limits.MAX_SENTENCE_WORDS:
            return
        longest += 1 + longest // 8
    yield _speakable(tables), float("inf")


def _patterns(parser: Parser) -> Iterator[tuple[ParseTables, Iterator[Yield]]]:
    done = -1
    for tables, longest in _growing_tables(parser, 1):
        patterns = Yields(tables)
        for length in patterns.lengths():
            if length > min(longest, limits.MAX_SENTENCE_WORDS):
                if length > limits.MAX_SENTENCE_WORDS:
                    notice = f"the other sentences are past the limit of {limits.MAX_SENTENCE_WORDS} words"
                    warnings.warn(notice, MoreResults, stacklevel=3)
                    return
                break
            if length > done:
                done = length
                yield tables, patterns.of_length(length)


def shortest_first(parser: Parser) -> Iterator[str]:
    """Each sentence once. An entry of the morphology counts as one word, even with a space in it."""
    words_of = cache(lambda terminal: _TerminalWords(terminal, parser.vocabulary.words))
    seen: set[str] = set()
    for tables, patterns in _patterns(parser):
        for sentence in _spelt([words_of(tables.terminals[number]) for number in pattern] for pattern in patterns):
            if sentence not in seen:
                seen.add(sentence)
                yield sentence


class _Sampler:
    """Each choice is weighed by the chance that what it leaves to be done comes to an end."""

    def __init__(self, tables: ParseTables) -> None:
        self.too_deep = 0  # attempts that went on and on without words
        symbols = len(tables.labels)
        words = np.full((len(tables.lexicon), 3), NONE, np.int32)
        words[:, 0] = tables.lexicon[:, 1]
        rows = np.concatenate([tables.rules, words])
        parents, lefts, rights = rows.T
        probabilities = np.concatenate(
            [tables.probabilities, tables.lexical_probabilities * (1 if tables.is_weighted else BREVITY)]
        )
        if not tables.is_weighted:
            probabilities /= np.bincount(parents, minlength=symbols)[parents]
        totals = np.append(np.zeros(symbols), 1)
        for rounds in count():
            weights = probabilities * totals[lefts] * totals[rights]
            known = np.count_nonzero(totals)
            totals[:-1] = np.minimum(np.bincount(parents, weights, symbols), 1e6)
            if rounds > SETTLING_ROUNDS and np.count_nonzero(totals) == known:
                break
        terminals = [NONE] * len(tables.rules) + tables.lexicon[:, 0].tolist()
        self.options: list[list[tuple[int, int, int]]] = [[] for _ in range(symbols)]
        self.sums: list[list[float]] = [[] for _ in range(symbols)]
        for (parent, left, right), terminal, weight in zip(rows.tolist(), terminals, weights.tolist(), strict=True):
            if weight:
                self.options[parent].append((left, right, terminal))
                self.sums[parent].append(weight + sum(self.sums[parent][-1:]))

    def pattern(self, rng: random.Random) -> list[int] | None:
        """None if it grew too long."""
        pattern: list[int] = []
        pending = [ROOT]
        for _ in range(limits.MAX_TREE_NODES // 10):
            if not pending:
                return pattern
            symbol = pending.pop()
            if not self.options[symbol] or len(pattern) > limits.MAX_SENTENCE_WORDS:
                break
            ((left, right, terminal),) = rng.choices(self.options[symbol], cum_weights=self.sums[symbol])
            pending += [child for child in (right, left) if child != NONE]
            pattern += [terminal] * (terminal != NONE)
        else:
            self.too_deep += 1
        return None


def at_random(parser: Parser, seed: int | None) -> Iterator[str]:
    """Without end, unless there is no sentence. With probabilities, each tree comes as often as they say."""
    for tables, longest in _growing_tables(parser, 1):
        if len(tables.rules) and (longest >= UNBOUNDED_LENGTH or len(tables.rules) > ENOUGH_RULES):
            break
    if not len(tables.rules):
        return
    rng, sampler, classes = random.Random(seed), _Sampler(tables), parser.vocabulary.words

    @cache
    def draws(terminal: Terminal) -> Iterator[str]:
        assert classes
        pairs = random_pairs(classes.words_in(terminal), rng.getrandbits(64))
        return _members(classes, terminal, (pair.lower for pair in pairs))

    misses = 0
    while misses < ATTEMPTS:
        misses += 1
        if sampler.too_deep >= DEEP_ATTEMPTS:
            hint = "make the rules that loop without a word less likely, or list sentences shortest first"
            raise too_large("nodes in a random tree", limits.MAX_TREE_NODES // 10, hint)
        if (pattern := sampler.pattern(rng)) is not None:
            terminals = [tables.terminals[number] for number in pattern]
            words = [t.text if t.kind == "text" else next(draws(t), "") for t in terminals]
            if all(words) and len(" ".join(words).split()) <= limits.MAX_SENTENCE_WORDS:
                misses = sampler.too_deep = 0
                yield " ".join(words)
    raise LimitError(
        f"{ATTEMPTS:,} random sentences in a row were past the limit of {limits.MAX_SENTENCE_WORDS} words",
        hint="make the recursive rules less likely, or list sentences shortest first",
    )
