"""`word(...)`: which words of a morphology belong to a class, in both directions."""

from functools import cached_property, lru_cache
from itertools import dropwhile, islice, takewhile
from typing import NamedTuple

from fstlang.automata import atoms, boolean, rational
from fstlang.automata.alphabet import renamed
from fstlang.automata.capitals import reads_capitals
from fstlang.automata.directions import as_read_from
from fstlang.automata.optimize import trim
from fstlang.automata.paths import SOME_SYMBOL, random_pairs
from fstlang.automata.relations import compose, loose_compose, project
from fstlang.automata.table import ArcTable
from fstlang.automata.transducer import Transducer
from fstlang.parsing.rules import Terminal
from fstlang.symbols import Inventory, is_flag, is_tag, nfc

WALKS, WALK_LENGTH = 500, 25


class Analysis(NamedTuple):
    text: str
    lemma: str  # the first stretch between tags
    tags: frozenset[str]

    def fits(self, wanted: Terminal) -> bool:
        return (
            self.tags.issuperset(wanted.tags)
            and self.tags.isdisjoint(wanted.barred_tags)
            and (not wanted.lemmas or self.lemma in wanted.lemmas)
            and self.lemma not in wanted.barred_lemmas
        )


class WordClasses:
    def __init__(self, morphology: Transducer) -> None:
        self.morphology = morphology
        self.analyses = lru_cache(1 << 14)(self._analyses)

    @cached_property
    def inventory(self) -> Inventory:
        return Inventory(self.morphology.long_symbols)

    @cached_property
    def tags(self) -> frozenset[str]:
        return frozenset(filter(is_tag, self.inventory.symbols))

    @cached_property
    def has_phrases(self) -> bool:
        """Whether an entry may be several words, such as "ice cream"."""
        return " " in self.morphology.table.alphabet

    @cached_property
    def reads_capitals(self) -> bool:
        return reads_capitals(self.morphology.table)

    @cached_property
    def _generated(self) -> ArcTable:
        return as_read_from(self.morphology.table, "upper")

    def may_go_on(self, text: str) -> bool:
        return self.has_phrases and self.morphology.parser.may_begin(text + " ")

    @cached_property
    def _some_analyses(self) -> list[Analysis]:
        """With no heed to flags, since taking them out can be slow."""
        table = self._generated
        plain = renamed(table, dict.fromkeys(filter(is_flag, table.alphabet), ""))
        walks = islice(random_pairs(plain, 0, WALK_LENGTH), WALKS)
        return [self.analysis_of(pair.upper) for pair in walks if SOME_SYMBOL not in pair.upper]

    def has_words(self, wanted: Terminal) -> bool:
        """A large class is soon met at random, which saves building a machine for it."""
        if any(analysis.fits(wanted) for analysis in self._some_analyses):
            return True
        return not trim(loose_compose(self.analyses_in(wanted), self.morphology.table)).is_empty

    def analysis_of(self, text: str) -> Analysis:
        symbols = self.inventory.split(nfc(text))
        stem = takewhile(lambda symbol: symbol not in self.tags, dropwhile(self.tags.__contains__, symbols))
        return Analysis(text, "".join(stem), self.tags.intersection(symbols))

    def _analyses(self, word: str) -> list[Analysis]:
        return [self.analysis_of(text) for text in self.morphology.parser.texts(word)]

    def holds(self, wanted: Terminal, word: str) -> bool:
        parts = word.split()
        is_readable = len(parts) > 0 and (len(parts) == 1 or self.has_phrases) and " ".join(parts) == word
        return is_readable and any(analysis.fits(wanted) for analysis in self.analyses(word))

    def _with_lemma(self, lemmas: frozenset[str]) -> ArcTable:
        tag = atoms.one_of(self.tags)
        stems = atoms.split_word_list(self.inventory.split_all(sorted(lemmas)), len(lemmas))
        rest = rational.optional(rational.concat(tag, atoms.ANYTHING))
        return rational.concat(rational.star(tag), stems, rest)

    def analyses_in(self, wanted: Terminal) -> ArcTable:
        """An acceptor of the texts that would fit, whether or not the morphology has them."""

        def with_tag(*tags: str) -> ArcTable:
            return rational.concat(atoms.ANYTHING, atoms.one_of(tags), atoms.ANYTHING)

        table = self._with_lemma(wanted.lemmas) if wanted.lemmas else atoms.ANYTHING
        for tag in wanted.tags:
            table = boolean.intersect(table, with_tag(tag))
        if wanted.barred_tags:
            table = boolean.difference(table, with_tag(*wanted.barred_tags))
        return boolean.difference(table, self._with_lemma(wanted.barred_lemmas)) if wanted.barred_lemmas else table

    def words_in(self, wanted: Terminal) -> ArcTable:
        return project(compose(self.analyses_in(wanted), self._generated), "lower")
