"""What a grammar answers for a sentence, with one class for each question."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from math import inf
from typing import NamedTuple

from fstlang.base.diagnostics import printable
from fstlang.models.grammar.chart import Chart, Parse, count_text, list_trees
from fstlang.models.grammar.failure import Failure, failure_of
from fstlang.models.grammar.grammar import Grammar
from fstlang.models.grammar.traces import ParserStep, Strategy, trace
from fstlang.models.results import Rows, probability_text


class ParseOptions(NamedTuple):
    grammar: Grammar
    best: int | None = None
    tokenized: bool = False
    features: bool = False
    trace: Strategy | None = None
    chart_of: Callable[[Sequence[str]], Chart] | None = None  # in place of the grammar's own parser


class ParsedSentence:
    """A sentence's trees. They are built as they are asked for, since there may be very many."""

    between_trees = "\n"

    def __init__(self, options: ParseOptions, text: str) -> None:
        self.options, self.text = options, text
        words = options.grammar.words(text, tokenized=options.tokenized)
        self.chart = options.chart_of(words) if options.chart_of else Chart(options.grammar.parser, words)

    @cached_property
    def failure(self) -> Failure | None:
        return failure_of(self.chart)

    @property
    def is_cut_by_default(self) -> bool:
        has_default = self.options.grammar.default_best and not self.options.best
        return bool(has_default and next(islice(self.chart.trees(), 1, None), None))

    def trees(self, most: int | None = None) -> Iterator[Parse]:
        """`most` counts only if neither the user nor the grammar has set a number."""
        return list_trees(self.chart, self.options.best or self.options.grammar.default_best or most)

    def results(self) -> Iterator[tuple[str, Parse]]:
        return ((tree.brackets(features=self.options.features), tree) for tree in self.trees())

    def lines_of(self, tree: Parse) -> list[str]:
        return tree.art(features=self.options.features, width=shutil.get_terminal_size().columns - 2).split("\n")

    def probability_of(self, tree: Parse) -> list[str]:
        """One text, or none if the grammar has no probabilities."""
        return [] if tree.log_probability is None else [probability_text(tree.log_probability)]

    def tally(self, shown: int) -> str:
        count = self.chart.count()
        total = "infinitely many parses" if count == inf else "1 parse" if count == 1 else f"{count:,} parses"
        return f"{total}; these are the first {shown}" if shown < count else total


class Meanings(ParsedSentence):
    between_trees = ""

    def results(self) -> Iterator[tuple[str, Parse]]:
        seen: set[str] = set()
        for tree in self.trees():
            fresh = [meaning for meaning in tree.meanings() if meaning not in seen]
            seen.update(fresh)
            yield from ((meaning, tree) for meaning in fresh)

    def lines_of(self, tree: Parse) -> list[str]:
        return [*map(printable, tree.meanings())] or ["no meaning"]


class ParseCount(ParsedSentence):
    def number_text(self) -> str:
        return count_text(self.chart.count())


class SentenceProbability(ParsedSentence):
    def number_text(self) -> str:
        return probability_text(self.chart.log_probability())


class ChartCells(ParsedSentence):
    """The chart itself."""


class ParserSteps(ParsedSentence):
    def steps(self) -> list[ParserStep]:
        return list(trace(self.chart, self.options.trace or "bottom-up"))

    def rows(self) -> Rows:
        return [[f"{s.action} {s.detail}".strip(), " ".join(s.stack), " ".join(s.rest)] for s in self.steps()]


QUESTIONS = {
    "trees": ParsedSentence,
    "meaning": Meanings,
    "count": ParseCount,
    "probability": SentenceProbability,
    "chart": ChartCells,
    "trace": ParserSteps,
}
