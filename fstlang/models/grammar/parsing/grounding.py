"""Grounding, or multiplying features out: every category that the rules can build, and the automata that build them.

This is bottom-up deduction with an agenda (Shieber, Schabes and Pereira 1995). It may take exponential time, or never
end, so unifications are counted. A category keeps the variables that its words leave open, so "the" is one determiner
and not one for each number.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from heapq import heappop, heappush
from itertools import count, product

from fstlang.base import interrupts
from fstlang.base.limits import too_large
from fstlang.models.grammar import limits
from fstlang.models.grammar.parsing.vocabulary import TerminalMatch
from fstlang.models.grammar.rules.features import NO_FEATURES, Clash, FeatureStructure, paths_in
from fstlang.models.grammar.rules.networks import TransitionNetwork
from fstlang.models.grammar.rules.numbering import Numbering
from fstlang.models.grammar.rules.ruleset import Category, GrammarRule, Terminal

Symbol = Category | Terminal
SymbolArc = tuple[Symbol, int, float]


def _nested_structures(symbol: Symbol) -> int:
    """At least 1. Each is unified by itself, so a category that holds a whole tree is as costly as many."""
    return sum(isinstance(value, FeatureStructure) for _, value in paths_in(symbol.features)) or 1


class Unbounded(Exception):
    """The categories are too many to list without knowing the sentence."""


class RuleAutomaton:
    """States read symbols, and a final state says which categories are complete."""

    def __init__(self) -> None:
        self.arcs: list[list[SymbolArc]] = []
        self.finals: list[dict[Category, float]] = []

    def add_state(self) -> int:
        self.arcs.append([])
        self.finals.append({})
        return len(self.arcs) - 1


class Grounding(RuleAutomaton):
    """A state is a dotted rule, with the bindings of its variables. A `place` is the number of one."""

    def __init__(self) -> None:
        super().__init__()
        self.starts: dict[str, dict[int, float]] = defaultdict(dict)
        self.categories: dict[str, dict[Category, int]] = defaultdict(dict)  # each with its fewest words
        self.is_cut = False
        self._places: Numbering[tuple[TransitionNetwork, int, FeatureStructure]] = Numbering()
        self._steps = 0
        self._steps_for = cache(_nested_structures)

    def _place(self, network: TransitionNetwork, state: int, bindings: FeatureStructure) -> int:
        place = self._places((network, state, bindings))
        if place == len(self.arcs):
            self.add_state()
            if state in network.finals and (category := network.result(bindings)):
                self.finals[place][category] = network.finals[state]
        return place

    def _start(self, rule: GrammarRule) -> int:
        place = self._place(TransitionNetwork(rule), 0, NO_FEATURES)
        self.starts[rule.left.name][place] = rule.weight
        return place

    def _add_arc(self, place: int, target: int, symbol: Symbol, share: float = 1.0) -> int | None:
        """Read a symbol as the item that leads to `target`. Nothing comes of it if their features clash."""
        network, state, bindings = self._places.keys[place]
        bound = network.enter(target, bindings, symbol.features) if isinstance(symbol, Category) else bindings
        if isinstance(bound, Clash):
            return None
        reached = self._place(network, target, bound)
        self.arcs[place].append((symbol, reached, network.arcs[state][target] * share))
        return reached

    def _spend(self, steps: int) -> None:
        self._steps += steps
        interrupts.check()
        if self._steps > limits.MAX_UNIFICATIONS:
            hint = "the features combine in too many ways; build results as meanings, in { }, and not as features"
            raise too_large("unifications", limits.MAX_UNIFICATIONS, hint)


class ByLength(Grounding):
    """With `longest`, only what fits in so many words, shortest first; without, this may raise `Unbounded`.

    `given` are categories whose rules are not among these. `spell` gives the terminals that stand for one, and their
    shares of its probability.
    """

    def __init__(
        self,
        rules: Sequence[GrammarRule],
        given: Iterable[Category] = (),
        spell: Callable[[Terminal], Mapping[Terminal, float]] = lambda terminal: {terminal: 1.0},
        longest: int | None = None,
    ) -> None:
        super().__init__()
        self._spell, self._longest = spell, longest
        self._lengths: dict[int, int] = {}
        self._waiting: dict[str, list[tuple[int, int]]] = defaultdict(list)
        self._agenda: list[tuple[int, int, int | Category]] = []
        self._order = count()
        for category in given:
            self.categories[category.name][category] = 0
        for rule in rules:
            self._plan(self._start(rule), 0)
        while self._agenda:
            length, _, task = heappop(self._agenda)
            if longest is not None and length > longest:
                self.is_cut = True
                break
            if isinstance(task, Category):
                self._complete(task, length)
            elif task not in self._lengths:
                self._visit(task, length)

    def _plan(self, task: int | Category | None, length: int) -> None:
        if task is not None and task not in self._lengths:
            # With no bound, newest first: that soon shows whether features grow without end.
            rank = (0, -next(self._order)) if self._longest is None else (length, next(self._order))
            heappush(self._agenda, (*rank, task))

    def _visit(self, place: int, length: int) -> None:
        self._lengths[place] = length
        network, state, _ = self._places.keys[place]
        for category in self.finals[place]:
            self._plan(category, length)
        for target, item in network.leaving(state):
            if isinstance(item.symbol, Terminal):
                for terminal, share in self._spell(item.symbol).items():
                    self._plan(self._add_arc(place, target, terminal, share), length + 1)
            else:
                self._waiting[item.symbol.name].append((place, target))
                for category, words in self.categories[item.symbol.name].items():
                    self._advance(place, target, category, words)

    def _complete(self, category: Category, length: int) -> None:
        if category not in self.categories[category.name]:
            depths = (len(path) for path, value in paths_in(category.features) if isinstance(value, FeatureStructure))
            if self._longest is None and 1 + max(depths, default=0) > limits.MAX_COMPILED_FEATURE_DEPTH:
                raise Unbounded
            self.categories[category.name][category] = length
            for place, target in self._waiting[category.name]:
                self._advance(place, target, category, length)

    def _advance(self, place: int, target: int, category: Category, words: int) -> None:
        if category.features.pairs:
            self._spend(1 if self._longest is None else self._steps_for(category))
            if self._longest is None and self._steps > limits.MAX_COMPILED_UNIFICATIONS:
                raise Unbounded
        self._plan(self._add_arc(place, target, category), self._lengths[place] + words)


class BySpan(Grounding):
    """Only what some span of one sentence makes."""

    def __init__(
        self,
        rules: Sequence[GrammarRule],
        words: Iterable[TerminalMatch],
        length: int,
        spellings: Mapping[Terminal, Mapping[Terminal, float]],
    ) -> None:
        super().__init__()
        # Both are keyed by a position and a terminal or a name. A task is a place or a category, with its span.
        found: dict[tuple[int, Terminal | str], list[tuple[Symbol, int, float]]] = defaultdict(list)
        waiting: dict[tuple[int, Terminal | str], list[tuple[int, int, int]]] = defaultdict(list)
        tasks: Numbering[tuple[int | Category, int, int]] = Numbering()
        arc = cache(self._add_arc)

        def advance(place: int, target: int, start: int, symbol: Symbol, end: int, share: float) -> None:
            self._spend(self._steps_for(symbol))
            if (reached := arc(place, target, symbol, share)) is not None:
                tasks((reached, start, end))

        for start, end, text, terminals in words:
            for terminal in terminals:
                word = Terminal("text", text)
                found[start, terminal].append((word, end, spellings[terminal][word]))
        for place, start in product(map(self._start, rules), range(length + 1)):
            tasks((place, start, start))
        for task, start, end in tasks.keys:
            if isinstance(task, Category):
                self.categories[task.name].setdefault(task, end - start)
                found[start, task.name].append((task, end, 1.0))
                for before in waiting[start, task.name]:
                    advance(*before, task, end, 1.0)
                continue
            for category in self.finals[task]:
                tasks((category, start, end))
            network, state, _ = self._places.keys[task]
            for target, (symbol, _, _) in network.leaving(state):
                wanted = end, symbol if isinstance(symbol, Terminal) else symbol.name
                waiting[wanted].append((task, target, start))
                for after in found[wanted]:
                    advance(task, target, start, *after)
