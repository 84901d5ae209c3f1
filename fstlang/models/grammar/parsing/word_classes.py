"""`word(...)`: which words of a morphology belong to a class, in both directions."""

from functools import cached_property, lru_cache
from itertools import islice

from fstlang.base.symbols import Inventory, is_flag
from fstlang.fst import atoms
from fstlang.fst.algebra import boolean, rational
from fstlang.fst.algebra.capitals import reads_capitals
from fstlang.fst.algebra.directions import as_read_from
from fstlang.fst.algebra.optimization import trim
from fstlang.fst.algebra.paths import SOME_SYMBOL, random_pairs
from fstlang.fst.algebra.relations import compose, compose_unoptimized, project
from fstlang.fst.alphabet import renamed
from fstlang.fst.table import ArcTable
from fstlang.fst.transducer import Transducer
from fstlang.models.grammar.rules.ruleset import Terminal
from fstlang.text.analysis import JOINERS, Analysis, Morphology

WALKS, WALK_LENGTH = 500, 25


def is_in_class(analysis: Analysis, wanted: Terminal) -> bool:
    tags = set(analysis.tags)
    return (
        tags.issuperset(wanted.tags)
        and tags.isdisjoint(wanted.barred_tags)
        and (not wanted.lemmas or analysis.lemma in wanted.lemmas)
        and analysis.lemma not in wanted.barred_lemmas
    )


class WordClasses:
    def __init__(self, morphology: Transducer) -> None:
        self.morphology = morphology
        analysed = Morphology(morphology)
        self.analyses = lru_cache(1 << 14)(analysed.analyses)
        self.analysis_of = analysed.tag_set.analysis
        self.tags = analysed.tag_set.declared

    @cached_property
    def inventory(self) -> Inventory:
        return Inventory(self.morphology.long_symbols)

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
        """From random walks that ignore flags, since eliminating those can be slow."""
        table = self._generated
        plain = renamed(table, dict.fromkeys(filter(is_flag, table.alphabet), ""))
        walks = islice(random_pairs(plain, 0, WALK_LENGTH), WALKS)
        return [self.analysis_of(pair.upper) for pair in walks if SOME_SYMBOL not in pair.upper]

    def has_words(self, wanted: Terminal) -> bool:
        """A random sample of analyses likely holds a word of a large class, which saves building its machine."""
        if any(is_in_class(analysis, wanted) for analysis in self._some_analyses):
            return True
        return not trim(compose_unoptimized(self.analyses_in(wanted), self.morphology.table)).is_empty

    def holds(self, wanted: Terminal, word: str) -> bool:
        parts = word.split()
        is_readable = len(parts) > 0 and (len(parts) == 1 or self.has_phrases) and " ".join(parts) == word
        return is_readable and any(is_in_class(analysis, wanted) for analysis in self.analyses(word))

    def _with_lemma(self, lemmas: frozenset[str]) -> ArcTable:
        tag = atoms.one_of(self.tags)
        stems = atoms.split_word_list(self.inventory.split_all(sorted(lemmas)), len(lemmas))
        later_words = rational.optional(rational.concat(tag, atoms.one_of(JOINERS), atoms.ANYTHING))
        return rational.concat(rational.ignoring(stems, tag), later_words)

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
