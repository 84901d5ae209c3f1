"""Binarisation (Lange and Leiß 2009): at most two children a rule, and one derivation for each tree as written.

It is left-branching, through intermediate symbols that trees leave out. Plain rules take linear time. Those with
features or repetition go through grounding.py and disambiguation.py first, which may take exponential time.
"""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from fstlang.models.grammar.parsing.disambiguation import disambiguate
from fstlang.models.grammar.parsing.grounding import ByLength, Grounding, RuleAutomaton, Symbol
from fstlang.models.grammar.parsing.tables import NONE, ROOT, ParseTables
from fstlang.models.grammar.rules.features import NO_FEATURES, Clash, unify
from fstlang.models.grammar.rules.numbering import Numbering
from fstlang.models.grammar.rules.ruleset import Category, GrammarRule, RuleItem, RuleSet, Terminal

INTERMEDIATE = Category("")


def binarize(written: RuleSet, ground: Callable[[Sequence[GrammarRule]], Grounding] | None = None) -> ParseTables:
    """`ground` multiplies the features out. By default that is done for all sentences, or `Unbounded` raised."""
    grammar = written.with_gaps_closed()
    featured = {category.name for category in grammar.featured}
    builder = _Binarizer(grammar.is_weighted)
    plain, others = [], []
    for name, rules in grammar.by_name.items():
        if not ground and name not in featured and all(_is_plain(rule, featured) for rule in rules):
            plain.append(Category(name))
            for rule in rules:
                builder.add_plain(rule)
        else:
            others += rules
    grounding = ground(others) if ground else ByLength(others, plain)
    for name, starts in grounding.starts.items():
        builder.add_automaton(disambiguate(grounding, starts, name, is_weighted=grammar.is_weighted))
    for category in grounding.categories[grammar.start.name]:
        if not isinstance(unify(NO_FEATURES, grammar.start.features, category.features, ()), Clash):
            builder.add(ROOT, [category], 1.0)
    return builder.finish(grammar, is_cut=grounding.is_cut)


def _is_plain(rule: GrammarRule, featured: set[str]) -> bool:
    if len(rule.right) == 1 and isinstance(rule.right[0], RuleItem) and isinstance(rule.right[0].symbol, Terminal):
        return True
    return all(
        isinstance(part, RuleItem)
        and (part.symbol.kind == "text" if isinstance(part.symbol, Terminal) else part.symbol.name not in featured)
        for part in rule.right
    )


class _Binarizer:
    def __init__(self, is_weighted: bool) -> None:
        self.is_weighted = is_weighted
        # An intermediate symbol is known by the two symbols that it joins, the terminal that it wraps, or a state.
        self.symbol: Numbering[Symbol | tuple[int, int] | tuple[RuleAutomaton, int] | None] = Numbering(None)
        self.terminal: Numbering[Terminal] = Numbering()
        self.rules: dict[tuple[int, int, int], float] = {}
        self.lexicon: dict[tuple[int, int], float] = {}
        self.overlaps: set[tuple[int, int]] = set()

    def child(self, symbol: Symbol | int) -> int:
        if isinstance(symbol, int):
            return symbol
        if isinstance(symbol, Terminal):
            self.lexicon[self.terminal(symbol), self.symbol(symbol)] = 1.0
        return self.symbol(symbol)

    def add(self, parent: int, children: Sequence[Symbol | int], probability: float) -> None:
        if len(children) == 1 and isinstance(children[0], Terminal):
            entry = self.terminal(children[0]), parent
            self.lexicon[entry] = self.lexicon.get(entry, 0) + probability
        else:
            left, right, *_ = *map(self.child, children), NONE, NONE
            self.rules[parent, left, right] = self.rules.get((parent, left, right), 0) + probability

    def add_plain(self, rule: GrammarRule) -> None:
        """Rules that begin alike share their intermediate symbols, whatever they build."""
        parent = self.symbol(rule.left)
        children: list[Symbol | int] = [item.symbol for item in rule.items]
        if len(children) > 2:
            prefix = self.child(children[0])
            for child in children[1:-1]:
                pair = prefix, self.child(child)
                prefix = self.symbol(pair)
                self.rules[prefix, *pair] = 1.0
            children = [prefix, children[-1]]
        self.add(parent, children, rule.weight)

    def add_automaton(self, automaton: RuleAutomaton) -> None:
        """A state becomes an intermediate symbol, unless a single first child leads to it and can stand for it."""
        entering = Counter(target for arcs in automaton.arcs for _, target, _ in arcs)
        stand_ins = {to: (symbol, probability) for symbol, to, probability in automaton.arcs[0] if entering[to] == 1}
        for category, probability in automaton.finals[0].items():
            self.add(self.symbol(category), [], probability)
        for state, arcs in enumerate(automaton.arcs):
            if not arcs:
                continue
            before: list[Symbol | int] = []
            factor = 1.0
            if state in stand_ins:
                before, factor = [stand_ins[state][0]], stand_ins[state][1]
            elif state:
                before = [self.symbol((automaton, state))]
            for symbol, target, probability in arcs:
                for category, last in automaton.finals[target].items():
                    self.add(self.symbol(category), [*before, symbol], factor * probability * last)
                if automaton.arcs[target] and target not in stand_ins:
                    self.add(self.symbol((automaton, target)), [*before, symbol], factor * probability)
            inside = (symbol for symbol, target, _ in arcs if state or automaton.arcs[target])
            self._note_overlaps([symbol for symbol in inside if isinstance(symbol, Terminal)])

    def _note_overlaps(self, choices: list[Terminal]) -> None:
        """One word may match two terminals at the same place of a longer rule, and would then be read twice."""
        for first in (choice for choice in choices if choice.kind == "word"):
            self.overlaps.update((self.terminal(first), self.terminal(other)) for other in choices if other != first)

    def finish(self, grammar: RuleSet, *, is_cut: bool) -> ParseTables:
        def probabilities(found: Sequence[float]) -> NDArray[np.float64]:
            return np.array(found, np.float64) if self.is_weighted else np.ones(len(found))

        for terminal in grammar.terminals:
            self.terminal(terminal)
        categories = [key if isinstance(key, Category) else INTERMEDIATE for key in self.symbol.keys]
        lexicon = sorted(self.lexicon)
        return ParseTables(
            categories,
            [category.name and grammar.label_of(category.name) for category in categories],
            np.array(list(self.rules), np.int32).reshape(-1, 3),
            probabilities(list(self.rules.values())),
            self.terminal.keys,
            np.array(lexicon, np.int32).reshape(-1, 2),
            probabilities([self.lexicon[entry] for entry in lexicon]),
            np.array(sorted(self.overlaps), np.int32).reshape(-1, 2),
            self.is_weighted,
            is_cut,
        )
