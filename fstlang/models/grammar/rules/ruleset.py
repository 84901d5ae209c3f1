"""A grammar as its author wrote it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from fstlang.base.diagnostics import Span
from fstlang.models.grammar.rules.features import GAP, NO, NO_FEATURES, FeatureStructure
from fstlang.models.grammar.rules.terms import Term

HEAD = "head"
OWN_CARET = "＾"  # in the names of a learned grammar, for a ^ that belongs to a label and begins no mark


class Category(NamedTuple):
    name: str
    features: FeatureStructure = NO_FEATURES


class LemmaCosts(frozenset[tuple[str, float]]):
    """A set, so that a terminal can be a key. It keeps its own index: a shared cache would compare whole sets."""

    @cached_property
    def by_lemma(self) -> dict[str, float]:
        return dict(self)


NO_COSTS = LemmaCosts()


class Terminal(NamedTuple):
    """A quoted word; `word(...)`, whose `text` is as written; or the unlisted words whose signature is `text`."""

    kind: Literal["text", "word", "unknown"]
    text: str
    tags: tuple[str, ...] = ()
    lemmas: frozenset[str] = frozenset()  # empty for any
    barred_tags: tuple[str, ...] = ()
    barred_lemmas: frozenset[str] = frozenset()
    costs: LemmaCosts = NO_COSTS  # of the lemmas that a weighted list gives one

    def cost_of(self, lemma: str) -> float:
        return self.costs.by_lemma.get(lemma, 0.0)

    @property
    def features(self) -> FeatureStructure:
        return NO_FEATURES


class RuleItem(NamedTuple):
    symbol: Category | Terminal
    role: str = ""  # HEAD, or the relation in which it depends on the head
    span: Span | None = None


class RuleGroup(NamedTuple):
    operator: str  # " " for a sequence, or one of | ? * +; or &, until conjunctions.py has multiplied it out
    parts: tuple[RulePart, ...]


RulePart: TypeAlias = RuleItem | RuleGroup


def items_in(parts: Sequence[RulePart]) -> Iterator[RuleItem]:
    for part in parts:
        if isinstance(part, RuleItem):
            yield part
        else:
            yield from items_in(part.parts)


def with_items(parts: Sequence[RulePart], new: Callable[[RuleItem], RuleItem]) -> tuple[RulePart, ...]:
    return tuple(new(p) if isinstance(p, RuleItem) else RuleGroup(p.operator, with_items(p.parts, new)) for p in parts)


class GrammarRule(NamedTuple):
    """One alternative. The alternatives of one line share `span`, the place of their left-hand side."""

    left: Category
    right: tuple[RulePart, ...]
    probability: float | None = None
    # Each under its path of features, which is empty in .fstl. A slot is named "NUMBER.PATH", counting items from 1.
    meanings: tuple[tuple[str, Term], ...] = ()
    span: Span | None = None

    @property
    def items(self) -> list[RuleItem]:
        return list(items_in(self.right))

    @property
    def is_flat(self) -> bool:
        return all(isinstance(part, RuleItem) for part in self.right)

    @property
    def weight(self) -> float:
        return 1.0 if self.probability is None else self.probability

    def categories(self) -> Iterator[tuple[Category, Span | None]]:
        yield self.left, self.span
        yield from ((item.symbol, item.span) for item in items_in(self.right) if isinstance(item.symbol, Category))

    def with_categories(self, change: Callable[[Category], Category]) -> GrammarRule:
        def changed(item: RuleItem) -> RuleItem:
            return item._replace(symbol=change(item.symbol)) if isinstance(item.symbol, Category) else item

        return self._replace(left=change(self.left), right=with_items(self.right, changed))

    def with_terminals(self, change: Callable[[Terminal], Terminal]) -> GrammarRule:
        def changed(item: RuleItem) -> RuleItem:
            return item._replace(symbol=change(item.symbol)) if isinstance(item.symbol, Terminal) else item

        return self._replace(right=with_items(self.right, changed))


@dataclass(frozen=True, eq=False)
class RuleSet:
    start: Category
    rules: tuple[GrammarRule, ...]
    is_learned: bool = False  # then ^ begins the annotations of a name, and @NP|DT is an intermediate symbol

    @cached_property
    def by_name(self) -> dict[str, list[GrammarRule]]:
        grouped: dict[str, list[GrammarRule]] = {}
        for rule in self.rules:
            grouped.setdefault(rule.left.name, []).append(rule)
        return grouped

    @cached_property
    def is_weighted(self) -> bool:
        return any(rule.probability is not None for rule in self.rules)

    @cached_property
    def has_heads(self) -> bool:
        return any(item.role for rule in self.rules for item in items_in(rule.right))

    @cached_property
    def has_meanings(self) -> bool:
        return any(rule.meanings for rule in self.rules)

    @cached_property
    def featured(self) -> list[Category]:
        """Every mention of a category with features."""
        return [category for rule in self.rules for category, _ in rule.categories() if category.features.pairs]

    @cached_property
    def feature_names(self) -> list[str]:
        return sorted({name for category in self.featured for name, _ in category.features.pairs})

    @cached_property
    def terminals(self) -> list[Terminal]:
        symbols = (item.symbol for rule in self.rules for item in items_in(rule.right))
        return list(dict.fromkeys(symbol for symbol in symbols if isinstance(symbol, Terminal)))

    def label_of(self, name: str) -> str:
        """What trees call a nonterminal; nothing if they leave it out."""
        if not self.is_learned:
            return name
        is_intermediate = name.startswith("@") and "|" in name
        return "" if is_intermediate else (name[0] + name[1:].partition("^")[0]).replace(OWN_CARET, "^")

    def with_categories(self, change: Callable[[Category], Category]) -> RuleSet:
        return replace(self, start=change(self.start), rules=tuple(rule.with_categories(change) for rule in self.rules))

    def with_gaps_closed(self) -> RuleSet:
        """A category that is written without a gap has none, whereas any other feature left out may be anything."""
        gapped = {category.name for category in self.featured if category.features.get(GAP) is not None}

        def closed(category: Category) -> Category:
            is_open = category.name in gapped and category.features.get(GAP) is None
            return Category(category.name, category.features.adding(GAP, NO)) if is_open else category

        return self.with_categories(closed) if gapped else self
