"""Delayed composition: a cascade is built only when it is known what it applies to.

A dozen rules may be far larger composed with each other than applied to a lexicon in turn; yet applying each to a
large lexicon is slow. So neighbours are composed while they stay small beside what they will be applied to.
"""

from __future__ import annotations

from abc import abstractmethod
from collections import deque
from collections.abc import Sequence
from functools import cached_property
from weakref import WeakKeyDictionary

from fstlang.base.limits import LimitError
from fstlang.base.model import Model
from fstlang.base.progress import announce
from fstlang.base.symbols import Alphabet
from fstlang.fst.algebra.optimization import optimize_trimmed, trim
from fstlang.fst.algebra.relations import compose, compose_unoptimized
from fstlang.fst.atoms import ANYTHING
from fstlang.fst.table import NOT_FINAL, ArcTable, Side

# A group of rules is worth building while it is this many times smaller than the machine that it will meet.
WORTHWHILE_RATIO = 8
# Between stages, optimizing waits until the machine has grown by this much.
TOLERATED_GROWTH = 1.3


class LazyStage(Model):
    """A stage, such as two-level rules, that is cheap to compose with a lexicon and costly to build alone."""

    @property
    @abstractmethod
    def alphabet(self) -> Alphabet:
        """The symbols that it tells from unknown ones."""

    @abstractmethod
    def deleting_at_most(self, count: int) -> LazyStage:
        """This stage without the paths that delete more symbols."""

    @abstractmethod
    def apply(self, table: ArcTable, *, downwards: bool = True, if_small: bool = False) -> ArcTable:
        """The composition of the table with this stage below it, or above it. It may be unoptimized.

        With `if_small` it raises `LimitError` long before the usual limits.
        """


Stage = ArcTable | LazyStage


def _is_rule(stage: Stage) -> bool:
    """Rules let through what they do not name; a lexicon does not."""
    return isinstance(stage, LazyStage) or stage.is_open


class Cascade:
    def __init__(self, stages: Sequence[Stage], *, is_too_large: bool = False) -> None:
        self.stages = tuple(stages)
        if is_too_large:
            self.is_too_large = True

    @staticmethod
    def of(*parts: Relation) -> Cascade:
        stages: list[Stage] = []
        for part in parts:
            stages += part.stages if isinstance(part, Cascade) and part.is_all_rules else [table_of(part)]
        return Cascade(stages)

    @property
    def is_all_rules(self) -> bool:
        return all(map(_is_rule, self.stages))

    @property
    def is_built(self) -> bool:
        return "table" in vars(self)

    @cached_property
    def is_too_large(self) -> bool:
        """Whether it is only rules, and they are better applied to each input than made one machine."""
        if self.is_built or not self.is_all_rules or not any(isinstance(stage, LazyStage) for stage in self.stages):
            return False
        # A lexicon with a guesser is open too, and is worth every effort.
        has_lexicon = any(isinstance(stage, ArcTable) and stage.finals[0] == NOT_FINAL for stage in self.stages)
        try:
            self.table = self._built(if_small=not has_lexicon)
        except LimitError:
            return True
        return False

    @property
    def is_known_too_large(self) -> bool:
        return bool(vars(self).get("is_too_large")) and not self.is_built

    def applied_to(self, strings: ArcTable, side: Side, *, if_small: bool = False) -> ArcTable:
        """The part that has those strings on that side."""
        downwards = side == "upper"
        return _applied(strings, self.stages[:: 1 if downwards else -1], downwards=downwards, if_small=if_small)

    @cached_property
    def table(self) -> ArcTable:
        return self._built(if_small=False)

    def _built(self, *, if_small: bool) -> ArcTable:
        """Built outwards from the first lexicon, which keeps each step near the size of the result."""
        at = next((at for at, stage in enumerate(self.stages) if not _is_rule(stage)), 0)
        anchor = self.stages[at] if self.stages else ANYTHING
        if isinstance(anchor, LazyStage):
            return _applied(ANYTHING, self.stages, downwards=True, if_small=if_small)
        result = _applied(anchor, self.stages[:at][::-1], downwards=False)
        return _applied(result, self.stages[at + 1 :], downwards=True, if_small=if_small)


def _applied(result: ArcTable, stages: Sequence[Stage], *, downwards: bool, if_small: bool = False) -> ArcTable:
    waiting = deque(stages)
    optimized = result
    while waiting:
        if result.size > 100_000:
            announce(f"applying rule {len(stages) - len(waiting) + 1} of {len(stages)} to {result.states:,} states")
        stage = waiting.popleft()
        if isinstance(stage, LazyStage):
            result = trim(stage.apply(result, downwards=downwards, if_small=if_small))
        else:
            while waiting and isinstance(later := waiting[0], ArcTable) and _worth_joining(stage, later, result):
                stage = _joined(stage, later) if downwards else _joined(later, stage)
                waiting.popleft()
            result = trim(compose_unoptimized(result, stage) if downwards else compose_unoptimized(stage, result))
        if not waiting or result.size > optimized.size * TOLERATED_GROWTH:
            result = optimized = optimize_trimmed(result)
    return result


_JOINED: WeakKeyDictionary[ArcTable, WeakKeyDictionary[ArcTable, ArcTable]] = WeakKeyDictionary()


def _joined(first: ArcTable, second: ArcTable) -> ArcTable:
    """Grammars often run the same rules over many lexicons, so each product is kept while its parts live."""
    products = _JOINED.setdefault(first, WeakKeyDictionary())
    if second not in products:
        products[second] = compose(first, second)
    return products[second]


def _worth_joining(group: ArcTable, following: ArcTable, subject: ArcTable) -> bool:
    at_worst = group.states * following.size
    return (group.size + following.size) * WORTHWHILE_RATIO < subject.size and at_worst < subject.size


Relation = ArcTable | Cascade


def table_of(relation: Relation) -> ArcTable:
    return relation.table if isinstance(relation, Cascade) else relation
