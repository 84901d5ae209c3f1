"""What a twolc file means to HFST: its feasible pairs, and one rule for each setting of the variables.

The notation is that of Karttunen and Beesley (1992). A rule has as many instances as the product of the numbers of
values of its variables; `fst.rules.twolevel` compiles them.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import count, product
from math import prod
from pathlib import Path
from typing import TypeVar

from fstlang.base import limits
from fstlang.base.diagnostics import FstlangError, Report, Span, did_you_mean
from fstlang.base.symbols import Flag
from fstlang.language import syntax
from fstlang.language.loader import Loader
from fstlang.language.operators import CONCAT, UNION
from fstlang.language.syntax import Definition, Module, Node, applies
from fstlang.notations.foreign import empty, long_symbols, name_of, unescaped, warn_of_redefinition
from fstlang.notations.twolc.parser import Atom, Block, Grammar, Rule, parse_twolc

EDGES = (".#.", "@#@", "#")  # a bare # is also the character itself

Binding = dict[str, Atom]
Item = TypeVar("Item")


def read_twolc(paths: Sequence[Path], loader: Loader) -> Module:
    source = loader.foreign_text_of(paths[0])
    reader = _Reader(loader.report)
    try:
        body = reader.read(parse_twolc(source, loader.report), source.span(0, 0))
    except RecursionError:
        raise FstlangError(f"a rule nests deeper than the limit of {limits.MAX_NESTING}", source.name) from None
    rules = Definition(body.span, "Rules", "twolevel", body)
    return Module(source, definitions=[rules], symbols=long_symbols(reader.symbols), scope={rules.name: rules})


def _symbol(written: str) -> str:
    return "" if written in ("0", "@0@", "@_EPSILON_SYMBOL_@") else unescaped(written)


def _sides(atom: Atom, binding: Binding) -> tuple[str, str]:
    atom = binding.get(atom.upper, atom) if atom.is_lone else atom
    upper, lower = (binding[side].upper if side in binding else side for side in (atom.upper, atom.lower))
    return upper, lower


def _combinations(columns: Sequence[Sequence[Item]], place: Span) -> Iterator[tuple[Item, ...]]:
    """The first varies fastest, as in HFST, where the order decides some conflicts."""
    if prod(map(len, columns)) > limits.MAX_RULE_SETTINGS:
        raise FstlangError(
            f"these variables make more than the limit of {limits.MAX_RULE_SETTINGS:,} rules", place, "use sets"
        )
    return (choice[::-1] for choice in product(*columns[::-1]))


class _Reader:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.sets: dict[str, list[Atom]] = {}
        self.definitions: dict[str, Definition] = {}
        self.declared_at: dict[str, Span] = {}
        self.symbols: dict[str, Span] = {}
        self.diacritics: dict[str, Span] = {}
        self.feasible: dict[tuple[str, str], None] = {}
        self.shared: dict[Hashable, Node] = {}  # rules repeat their parts a great deal; each is compiled once
        self.open_pairs: list[tuple[syntax.PairSet, str, str]] = []
        self.later_sets: list[tuple[syntax.PairSet, str, str]] = []  # in a centre, after a |
        self.subcases = count()

    def read(self, grammar: Grammar, span: Span) -> Node:
        self.diacritics = {
            _symbol(atom.upper): atom.span for atom in grammar.diacritics if not Flag.parse(_symbol(atom.upper))
        }
        for atom in grammar.alphabet:
            if atom.upper == atom.lower == "0":
                self._warn_of_zero(atom.span, "it is passed over", "write %0 for the digit")
            elif atom.upper != atom.lower or _symbol(atom.upper) not in self.diacritics:
                self._allow(atom.upper, atom.lower, atom.span)
        self.symbols.update(self.diacritics)
        in_alphabet = set(self.symbols)
        for name, members in grammar.sets:
            self._declare(name)
            self.sets[name.upper] = self._expanded(members)
        for name, body in grammar.definitions:
            self._declare(name)
            self.definitions[name.upper] = Definition(name.span, name.upper, "define", self._bound(body, {}))
            self.shared.pop((name.upper, name.upper), None)  # what the name meant until now
        rules = tuple(instance for rule in grammar.rules for instance in self._instances(rule))
        # A diacritic is deleted, unless the grammar gives it something else to become.
        changed = {upper for upper, _ in self.feasible}
        self.feasible.update(dict.fromkeys((symbol, "") for symbol in self.diacritics if symbol not in changed))
        self._fill_open_pairs(rules)
        self._fill_later_sets()
        for symbol, place in self.symbols.items():
            if symbol not in in_alphabet and symbol != "#":
                hint = did_you_mean(
                    symbol, [*self.sets, *self.definitions, *in_alphabet], "add it to the Alphabet", 0.7
                )
                self.report.warn(
                    f"{symbol} is no set, and is not in the Alphabet, so it is a new symbol",
                    place,
                    hint,
                    "undeclared symbol",
                )
        return syntax.TwolcRules(span, list(self.feasible), rules, frozenset(self.diacritics))

    def _fill_open_pairs(self, rules: Sequence[syntax.PairRule]) -> None:
        empty_sets = {}
        for node, upper, lower in self.open_pairs:
            node.pairs = self._fitting(upper, lower)
            if not node.pairs and not self._has_edge(upper, lower) and (upper, lower) != ("#", "?"):
                empty_sets[node] = did_you_mean(
                    upper if upper != "?" else lower, self.sets, "add such a pair to the Alphabet"
                )
        if not empty_sets:
            return
        # HFST refuses an empty set in an expression, but not as the centre of a rule.
        expressions = [
            *(definition.body for definition in self.definitions.values()),
            *(context for rule in rules for context in (*rule.contexts, *rule.exceptions)),
            *(rule.centre for rule in rules if not isinstance(rule.centre, syntax.PairSet)),
        ]
        in_expressions = {part for expression in expressions for part in expression.walk()}
        for node, hint in empty_sets.items():
            if node in in_expressions:
                self.report.error(f"no pair fits {node.span.text}", node.span, hint, "empty set of pairs")
            else:
                message = f"no pair fits {node.span.text}, so the rule does nothing with it"
                self.report.warn(message, node.span, hint, "empty set of pairs")

    def _fitting(self, upper: str, lower: str) -> list[tuple[str, str]]:
        uppers, lowers = self._members(upper), self._members(lower)

        def fits(pair: tuple[str, str]) -> bool:
            if pair[0] in self.diacritics and not pair[1] and _symbol(upper) != pair[0]:
                # To HFST a diacritic stays itself until the rules are done, and is no match for an open side.
                return "?" not in (upper, lower) and pair[0] in uppers and pair[0] in lowers
            return pair[0] in uppers and pair[1] in lowers

        return list(filter(fits, self.feasible))

    def _fill_later_sets(self) -> None:
        for node, upper, lower in self.later_sets:
            fitting = [pair for pair in product(self._members(upper), self._members(lower)) if pair in self.feasible]
            node.pairs = fitting[-1:]
            if len(set(fitting)) > 1:
                kept = ":".join(side or "0" for side in fitting[-1])
                message = f"as in HFST, a set after | in a centre stands for its last pair alone, here {kept}"
                self.report.warn(message, node.span, "give the set a rule of its own", "set after | in a centre")

    def _warn_of_zero(self, span: Span, effect: str, hint: str) -> None:
        message = f"to HFST a lone 0 is a pair that may stand anywhere, which undoes <= rules; here {effect}"
        self.report.warn(message, span, hint, "read unlike HFST")

    def _declare(self, name: Atom) -> None:
        if (first := self.declared_at.setdefault(name.upper, name.span)) is not name.span:
            warn_of_redefinition(name.span, f"this replaces the one at {first}", self.report)

    def _allow(self, upper: str, lower: str, span: Span) -> tuple[str, str]:
        pair = _symbol(upper), _symbol(lower)
        if any(pair) and not {upper, lower} & {".#.", "@#@", "?"}:
            self.feasible[pair] = None
            for side in filter(None, pair):
                self.symbols.setdefault(side, span)
        return pair

    def _expanded(self, atoms: list[Atom]) -> list[Atom]:
        return [member for atom in atoms for member in (self.sets.get(atom.upper, [atom]) if atom.is_lone else [atom])]

    def _members(self, side: str) -> dict[str, None]:
        """In the order in which they are listed."""
        if side in self.sets:
            for atom in (atom for atom in self.sets[side] if atom.upper == "#"):
                hint = "write %# for the character, or .#. for the edge of the word"
                self.report.warn("as in HFST, a bare # in a set matches nothing", atom.span, hint, "bare # in a set")
            return dict.fromkeys(_symbol(atom.upper) for atom in self.sets[side] if atom.upper != "#")
        return dict.fromkeys(["", *self.symbols] if side == "?" else [_symbol(side)])

    def _has_edge(self, upper: str, lower: str) -> bool:
        """Whether a pair of sets, or a set and an open side, matches the edge of the word."""
        sides = [side for side in (upper, lower) if side != "?"]
        return all(any(atom.upper in EDGES[:2] for atom in self.sets.get(side, ())) for side in sides)

    def _bindings(self, block: Block) -> list[Binding]:
        names = [name for name, _ in block.assignments]
        columns = [self._expanded(values) for _, values in block.assignments]
        if block.matcher == "matched":
            if len(set(map(len, columns))) > 1:
                counts = " and ".join(str(len(column)) for column in columns)
                raise FstlangError(
                    f"these matched variables have {counts} values", block.span, "give each the same number"
                )
            return [dict(zip(names, values, strict=True)) for values in zip(*columns, strict=True)]
        choices = _combinations([range(len(column)) for column in columns], block.span)
        return [
            {name: column[at] for name, column, at in zip(names, columns, places, strict=True)}
            for places in choices
            if block.matcher != "mixed" or len(set(places)) == len(places)
        ]

    def _instances(self, rule: Rule) -> Iterator[syntax.PairRule]:
        with self.report.collecting():
            blocks = [self._bindings(block) for block in rule.blocks]
            # Instances that differ only in their contexts are one rule with all those contexts.
            merged: dict[Hashable, syntax.PairRule] = {}
            for parts in _combinations(blocks, rule.node.span):
                binding = {name: value for part in parts for name, value in part.items()}
                contexts, exceptions = (
                    tuple(self._bound_context(context, binding) for context in listed)
                    for listed in (rule.node.contexts, rule.node.exceptions)
                )
                for centre in self._centres(rule, binding):
                    subcases = (next(self.subcases),) * len(contexts)
                    instance = replace(
                        rule.node, centre=centre, contexts=contexts, exceptions=exceptions, subcases=subcases
                    )
                    key = instance if rule.has_regex_centre else (centre, *((e.left, e.right) for e in exceptions))
                    if (first := merged.setdefault(key, instance)) is not instance:
                        first.contexts += contexts
                        first.subcases += subcases
            yield from merged.values()

    def _centres(self, rule: Rule, binding: Binding) -> list[Node]:
        centre = self._bound(rule.node.centre, binding)  # which makes its pairs feasible
        if rule.has_regex_centre:
            return [CONCAT(centre.span, centre)]
        written = rule.node.centre
        parts = UNION.parts(written)
        centres: list[Node] = []
        for part in parts:
            sides = _sides(part, binding) if isinstance(part, Atom) else ("", "")
            if "#" in sides:
                message = "as in HFST, a rule does nothing with a centre that holds a bare #"
                self.report.warn(message, part.span, "write %# for the character", "bare # in a centre")
            elif part is not parts[0] and "?" not in sides and not self.sets.keys().isdisjoint(sides):
                centres.append(later_set := syntax.PairSet(part.span, []))
                self.later_sets.append((later_set, *sides))
            else:
                centres += self._pair_sets(self._bound(part, binding), written.span)
        return centres

    def _pair_sets(self, centre: Node, place: Span) -> list[syntax.PairSet]:
        if applies(centre, UNION):
            return [part for operand in centre.operands for part in self._pair_sets(operand, place)]
        if isinstance(centre, syntax.Name) and isinstance(centre.target, Definition):
            return self._pair_sets(centre.target.body, place)
        if isinstance(centre, syntax.AnySymbol):
            centre = syntax.PairSet(centre.span, [])
            self.open_pairs.append((centre, "?", "?"))
        if not isinstance(centre, syntax.PairSet | syntax.Edge):
            raise FstlangError(
                "the centre of this rule must be single pairs", place, "for more, write <[ ... ]> and ==>"
            )
        return [centre] if isinstance(centre, syntax.PairSet) else []

    def _bound_context(self, context: syntax.Context, binding: Binding) -> syntax.Context:
        left, right = (side and self._bound(side, binding) for side in (context.left, context.right))
        return syntax.Context(context.span, left, right)

    def _bound(self, node: Node, binding: Binding) -> Node:
        if isinstance(node, Atom):
            upper, lower = _sides(node, binding)
            if (upper, lower) not in self.shared:
                self.shared[upper, lower] = self._pairs(upper, lower, node.span)
            return self.shared[upper, lower]
        if isinstance(node, syntax.Operation):
            chain = [node]  # `a - b | c` leans to the left, and may be too long to recurse into
            while chain[-1].operands and isinstance(first := chain[-1].operands[0], syntax.Operation):
                chain.append(first)
            bound: tuple[Node, ...] = ()
            for link in reversed(chain):
                operands = (*bound, *(self._bound(operand, binding) for operand in link.operands[len(bound) :]))
                bound = (self.shared.setdefault((link.operator, operands), replace(link, operands=operands)),)
            return bound[0]
        if isinstance(node, syntax.Repeat):
            operand = self._bound(node.operand, binding)
            return self.shared.setdefault((operand, node.least, node.most), replace(node, operand=operand))
        return node

    def _pairs(self, upper: str, lower: str, span: Span) -> Node:
        if upper == lower and upper in self.definitions:
            return name_of(self.definitions[upper], span)
        if upper == lower == "?":
            return UNION(span, syntax.AnySymbol(span), syntax.Edge(span))
        if upper in EDGES[:2] or (upper, lower) == ("?", ".#."):
            return syntax.Edge(span)
        if upper == lower == "0":
            self._warn_of_zero(span, "it is the empty string", "write [] for the empty string, or %0 for the digit")
            return empty(span)
        node = syntax.PairSet(span, [])
        if upper == lower and upper not in self.sets and _symbol(upper) in self.diacritics:
            lower = "?"
        if "?" in (upper, lower) or upper in self.sets or lower in self.sets:
            self.open_pairs.append((node, upper, lower))
        else:
            node.pairs = [self._allow(upper, lower, span)]
        return UNION(span, node, syntax.Edge(span)) if upper == "#" or self._has_edge(upper, lower) else node
