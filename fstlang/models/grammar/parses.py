"""A sentence's trees as callers get them."""

from collections.abc import Sequence
from math import floor, inf

from fstlang.base.host import public
from fstlang.models.grammar.dependencies import Dependency, dependencies_of, meanings_of
from fstlang.models.grammar.lazy_lists import LazyList
from fstlang.models.grammar.parsing.parser import Parser
from fstlang.models.grammar.trees import Tree


@public
class Parse(Tree):
    """The tree of a whole sentence. Its probability is None if the grammar has none."""

    __slots__ = ("_parser", "log_probability", "shows_features")

    def __init__(self, tree: Tree, log_probability: float | None, parser: Parser) -> None:
        super().__init__(tree.label, tree.children, tree.features)
        self.log_probability = log_probability  # to base 10
        self.shows_features = False
        self._parser = parser

    def __reduce__(self) -> tuple[object, ...]:
        """A copy for another process is a plain tree, since it cannot take the grammar along."""
        return Tree, (self.label, self.children, self.features)

    @property
    def probability(self) -> float | None:
        """The product of the probabilities of its rules."""
        return None if self.log_probability is None else 10**self.log_probability

    def dependencies(self) -> list[Dependency]:
        """One for each word, from the head marks of the rules."""
        return dependencies_of(self, self._parser.matcher)

    def meanings(self) -> list[str]:
        """More than one only where rules that differ in nothing but their meanings fit the same tree."""
        return meanings_of(self, self._parser.matcher)


def probability_text(log_probability: float) -> str:
    """Six digits, even of a number too small or too large for a float."""
    if abs(log_probability) < 300 or log_probability == -inf:
        return f"{10**log_probability:.6g}"
    exponent = floor(round(log_probability, 6))  # or 9.999999 would be written as 10
    return f"{10 ** (log_probability - exponent):.6g}e{exponent}"


def count_text(count: int | float) -> str:
    return "infinite" if count == inf else str(count)


class Parses(LazyList[Parse]):
    """A list of trees that are built as they are asked for."""

    def __reduce__(self) -> tuple[object, ...]:
        return list, (self[:],)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return "[" + ", ".join(map(str, self[:20])) + (", ...]" if self.has(20) else "]")
