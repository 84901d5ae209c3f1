"""Chomsky normal form in a textbook's stages. Long rules are split before empty ones go, which keeps it quadratic.

Each stage keeps the sentences and their probabilities. Unlike `cnf.py` it merges equal rules, so parses may merge too.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import count, product
from math import isclose, prod

import numpy as np

from fstlang.base.diagnostics import FstlangError
from fstlang.base.limits import too_large
from fstlang.fst.explore import reachable
from fstlang.models.grammar import limits
from fstlang.models.grammar.grammar import Grammar
from fstlang.models.grammar.parsing.parser import Parser
from fstlang.models.grammar.rules.equations import Production, divergent_sum, partition_function, productive
from fstlang.models.grammar.rules.numbering import Numbering
from fstlang.models.grammar.rules.printing import bare_rule_text, name_text
from fstlang.models.grammar.rules.ruleset import Category, GrammarRule, RuleGroup, RuleItem, RulePart, RuleSet, Terminal
from fstlang.workbench.steps.construction import Construction, Step

Symbol = Category | Terminal
Right = tuple[Symbol, ...]
Rules = dict[tuple[Category, Right], float]
Listed = Iterable[tuple[Category, Right, float]]
CERTAIN = 1 - 1e-9


def _check_size(rules: int) -> None:
    if rules > limits.MAX_STEP_RULES:
        hint = "`fstlang export --format cnf` writes the normal form of any grammar"
        raise too_large("rules to show step by step", limits.MAX_STEP_RULES, hint)


def _summed(listed: Listed) -> Rules:
    rules: Rules = defaultdict(float)
    for left, right, p in listed:
        rules[left, right] += p
        _check_size(len(rules))
    return dict(rules)


def _names_text(symbols: Iterable[Category]) -> str:
    return ", ".join(name_text(symbol.name) for symbol in symbols)


class _Stages:
    """Each stage changes `rules`, and returns what it has to say."""

    def __init__(self, written: RuleSet) -> None:
        self.start, self.is_weighted = written.start, written.is_weighted
        self.taken = {category.name for rule in written.rules for category, _ in rule.categories()}
        self.helpers: list[tuple[Category, Right, float]] = []
        flat = [(rule.left, self._flat(rule.right), rule.weight) for rule in written.rules]
        self.rules = _summed([*flat, *self.helpers])

    def _new(self, stem: str = "X", first: int = 1) -> Category:
        name = next(name for number in count(first) if (name := f"{stem}{number}") not in self.taken)
        self.taken.add(name)
        return Category(name)

    def _flat(self, parts: Iterable[RulePart]) -> Right:
        return tuple(s for p in parts for s in ((p.symbol,) if isinstance(p, RuleItem) else self._flat_group(p)))

    def _flat_group(self, group: RuleGroup) -> Right:
        """The choices of ? * + | are equally likely."""
        if group.operator == " ":
            return self._flat(group.parts)
        name = self._new()
        if group.operator == "|":
            choices = [self._flat([part]) for part in group.parts]
        else:
            once = self._flat(group.parts)
            choices = {"?": [once, ()], "*": [(*once, name), ()], "+": [(*once, name), once]}[group.operator]
        self.helpers += [(name, right, 1 / len(choices)) for right in choices]
        return (name,)

    def new_start(self) -> str:
        old = self.start
        if any(old in right for _, right in self.rules):
            self.start = self._new(old.name, 0)
            self.rules = {(self.start, (old,)): 1.0, **self.rules}
        return f"{_names_text([old])} is on a right-hand side, where the start must not be."

    def words_apart(self) -> str:
        words = (s for _, right in self.rules if len(right) > 1 for s in right if isinstance(s, Terminal))
        names: dict[Symbol, Category] = {word: self._new() for word in dict.fromkeys(words)}
        changed = (
            (left, tuple(names.get(s, s) for s in right) if len(right) > 1 else right, p)
            for (left, right), p in self.rules.items()
        )
        self.rules = _summed([*changed, *((name, (word,), 1.0) for word, name in names.items())])
        return "A word that stands beside another symbol gets a nonterminal of its own."

    def binary(self) -> str:
        names: dict[Right, Category] = {}
        rules = []
        for (left, long), p in self.rules.items():
            right = long
            while len(right) > 2:
                if right[:2] not in names:
                    names[right[:2]] = self._new()
                right = names[right[:2]], *right[2:]
            rules.append((left, right, p))
        self.rules = _summed([*rules, *((name, pair, 1.0) for pair, name in names.items())])
        return "The first two symbols of a long rule get a name, until two are left."

    def _productions(self, number: Numbering[Symbol], *, with_words: bool) -> list[Production]:
        return [
            (number(left), [number(s) for s in right if isinstance(s, Category)], p)
            for (left, right), p in self.rules.items()
            if with_words or all(isinstance(s, Category) for s in right)
        ]

    def _deriving(self, *, with_words: bool) -> dict[Symbol, float]:
        """The nonterminals that derive some sentence, or else the empty one; with the probability of the latter."""
        number: Numbering[Symbol] = Numbering()
        productions = self._productions(number, with_words=with_words)
        kept, size = productive(len(number.keys), productions), len(number.keys)
        totals = partition_function(size, kept) if self.is_weighted and not with_words else [1.0] * size
        return {number.keys[parent]: totals[parent] for parent, _, _ in kept}

    def no_empty_rules(self) -> str:
        empty = self._deriving(with_words=False)

        def rest(symbol: Symbol) -> float:
            """What is left of a symbol's probability. Dividing by it makes its rules add up to 1 again."""
            return 1 - empty[symbol] if symbol != self.start and empty.get(symbol, 1) < CERTAIN else 1

        rules: list[tuple[Category, Right, float]] = []
        for (left, right), p in self.rules.items():
            for stays in product(*((True, False) if s in empty else (True,) for s in right)):
                kept = tuple(s for s, is_kept in zip(right, stays, strict=True) if is_kept)
                factor = prod(rest(s) if is_kept else empty[s] for s, is_kept in zip(right, stays, strict=True))
                rules += [(left, kept, p * factor / rest(left))] if kept else []
        self.rules = _summed([*rules, *([(self.start, (), empty[self.start])] if self.start in empty else [])])
        names = _names_text(s for s in empty if isinstance(s, Category))
        return f"These can be empty: {names}. Each rule gains its forms without them, and only the start stays empty."

    def no_unit_rules(self) -> str:
        alive, words = self._deriving(with_words=True), self.words
        units = {(a, right[0]): p for (a, right), p in self.rules.items() if len(right) == 1 and right[0] not in words}
        lefts = list(dict.fromkeys(left for left, _ in self.rules))
        steps = np.array([[units.get((a, b), 0.0) * (b in alive) for b in lefts] for a in lefts]) * self.is_weighted
        if units and np.abs(np.linalg.eigvals(steps)).max() > CERTAIN:
            raise divergent_sum()
        chains = np.linalg.inv(np.eye(len(lefts)) - steps).tolist() if lefts else []  # summed over all their lengths
        below = {a: reachable([a], lambda a: (b for b in lefts if (a, b) in units)) for a in lefts}
        self.rules = _summed(
            (a, right, chains[lefts.index(a)][lefts.index(b)] * p)
            for a in lefts
            for b in below[a]
            for (left, right), p in self.rules.items()
            if left == b and not (len(right) == 1 and (left, right[0]) in units)
        )
        reaches = [f"{_names_text([a])} takes the rules of {_names_text(below[a][1:])}." for a in lefts if below[a][1:]]
        return "\n".join(reaches) or "They add nothing."

    @property
    def words(self) -> set[Symbol]:
        return {symbol for _, right in self.rules for symbol in right if isinstance(symbol, Terminal)}

    def no_useless_rules(self) -> str:
        alive = self._deriving(with_words=True).keys() | self.words
        rules = {(left, right): p for (left, right), p in self.rules.items() if alive.issuperset(right)}
        start: Symbol = self.start
        reached = set(reachable([start], lambda a: (s for left, right in rules if left == a for s in right)))
        self.rules = {(left, right): p for (left, right), p in rules.items() if left in reached}
        return "A rule goes if the start never leads to it, or if it never comes down to words."

    def listed(self, rules: Rules) -> list[GrammarRule]:
        """The rules of one nonterminal together, the start's first."""
        order = list(dict.fromkeys([self.start, *(left for left, _ in rules)]))
        return [
            GrammarRule(left, tuple(map(RuleItem, right)), p if self.is_weighted else None)
            for (left, right), p in sorted(rules.items(), key=lambda rule: order.index(rule[0][0]))
        ]

    def rows(self, rules: Iterable[GrammarRule]) -> list[list[str]]:
        if self.is_weighted:
            return [["rule", "probability"], *([bare_rule_text(rule), f"{rule.weight:.6g}"] for rule in rules)]
        lines: dict[Category, str] = {}
        for rule in rules:
            text, left = bare_rule_text(rule), f"{name_text(rule.left.name)} ->"
            lines[rule.left] = f"{lines[rule.left]} |{text.removeprefix(left)}" if rule.left in lines else text
        return [["rules"], *([line] for line in lines.values())]

    def step(self, title: str, stage: Callable[[], str]) -> Step:
        """With the rules that went and those that came. One with a new probability is in both."""
        before, text = self.rules, stage()

        def lacking(rules: Rules, others: Rules) -> list[list[str]]:
            kept = {r for r, p in rules.items() if r in others and (not self.is_weighted or isclose(p, others[r]))}
            return self.rows(self.listed({rule: p for rule, p in rules.items() if rule not in kept}))

        (heading, *gone), (_, *new) = lacking(before, self.rules), lacking(self.rules, before)
        rows = [["", *heading], *(["−", *row] for row in gone), *(["+", *row] for row in new)]
        return Step(title, text, rows) if gone or new else Step(title, "Nothing changes.")


def cnf_steps(grammar: Grammar) -> Construction:
    written = grammar.rules
    _check_size(len(written.rules))
    if written.featured:
        hint = "`fstlang export --format cnf` writes them out as plain rules"
        raise FstlangError(
            f"the stages are shown only for a grammar without features, and {grammar.name} has some", hint=hint
        )
    stages = _Stages(written)
    steps = [Step("The grammar", "", stages.rows(written.rules))]
    if not all(rule.is_flat for rule in written.rules):
        text = "Each group with ?, *, + or | gets a nonterminal of its own."
        steps.append(Step("Write out the groups", text, stages.rows(stages.listed(stages.rules))))
    steps += [
        stages.step("Add a new start symbol", stages.new_start),
        stages.step("Set the words apart", stages.words_apart),
        stages.step("Split the long rules", stages.binary),
        stages.step("Remove the empty rules", stages.no_empty_rules),
        stages.step("Remove the unit rules", stages.no_unit_rules),
        stages.step("Remove the useless rules", stages.no_useless_rules),
    ]
    if not (rules := stages.listed(stages.rules)):
        raise FstlangError("this grammar has no sentence, so there is nothing to convert", hint="see its warnings")
    steps.append(Step("The normal form", "", stages.rows(rules)))
    parser = Parser.of(RuleSet(stages.start, tuple(rules)), grammar.parser.morphology)
    return Construction(
        f"{grammar.name}: Chomsky normal form", steps, Grammar(grammar.name, parser, grammar.morphology_file)
    )
