"""Turning bundles, feature changes and rules with variables into the nodes that every notation yields.

A rule with variables becomes several that apply at once. They keep its name and its place, by which `explain` and
`check` know them for one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from graphlib import TopologicalSorter
from typing import TypeVar

from fstlang.base import limits
from fstlang.base.diagnostics import FstlangError, Report, did_you_mean, placed
from fstlang.base.symbols import nfc
from fstlang.fst.algebra.paths import finite_pairs
from fstlang.fst.explore import reachable
from fstlang.language import syntax
from fstlang.language.evaluator import Evaluator
from fstlang.language.morphology.nodes import Paradigm, Where
from fstlang.language.operators import CONCAT, CROSS, GUESS, UNION
from fstlang.language.phonology.changes import changed_segments
from fstlang.language.phonology.nodes import Bundle, Variable
from fstlang.language.phonology.variables import (
    RuleVariables,
    Setting,
    Value,
    feature_variables,
    segments_of,
    variables_in,
)
from fstlang.language.rewriting import either, in_a_row, mapped
from fstlang.language.syntax import Definition, Listed, Module, Name, Node, applies

Rule = TypeVar("Rule", syntax.Rewrite, syntax.PairRule)


def expand(module: Module, evaluator: Evaluator, report: Report) -> None:
    """Gives the definitions of the module and of its imports new bodies, in order of need."""
    definitions = [definition for part in module.with_imports() if part.is_native for definition in part.definitions]
    expander, is_sound, own = _Expander(evaluator, report), dict[Definition, bool](), set(definitions)
    for definition in TopologicalSorter({d: own.intersection(d.needs) for d in definitions}).static_order():
        is_sound[definition] = definition.is_whole and all(is_sound.get(used, True) for used in definition.needs)
        if any(isinstance(node, Bundle | Variable) for node in definition.nodes) or expander.changes_by_name(
            definition
        ):
            body: Node = syntax.Broken(definition.span)
            with report.collecting(), placed(definition.span):
                try:
                    body = expander.body_of(definition) if is_sound[definition] else body
                except RecursionError:
                    raise limits.too_large("levels of nesting", limits.MAX_NESTING) from None
            definition.expand_to(body)
            is_sound[definition] = definition.is_whole


class _Expander:
    def __init__(self, evaluator: Evaluator, report: Report) -> None:
        self._report = report
        # The compiler's own would have to build definitions that are not yet expanded.
        self._evaluator: Evaluator = Evaluator(
            evaluator.inventory, lambda definition: self._evaluator.value(definition.body), evaluator.two_level
        )
        self._named_bundles: dict[Node | None, Bundle] = {}
        self._names_in = cache(lambda node: sorted(variables_in(node)))
        self._done: dict[tuple[Node, tuple[Value, ...]], Node] = {}
        self._strings = cache(self._list_strings)

    def changes_by_name(self, definition: Definition) -> bool:
        return any(used in self._named_bundles for used in definition.needs)

    def body_of(self, definition: Definition) -> Node:
        body = definition.body
        if bundle := self._bundle(body):
            self._named_bundles[definition] = bundle
        for bundle in (node for node in definition.nodes if isinstance(node, Bundle)):
            if not segments_of(bundle, {}):
                raise FstlangError("no segment has all these features", bundle.span, "check the signs and the values")
        if isinstance(body, syntax.TwoLevel):
            _refuse_variables(*body.pairs)
            rules = tuple(copy for rule in body.rules for copy in self._each(rule, self._pair_rules))
            return replace(body, pairs=tuple(self._pairs(pair, {}) for pair in body.pairs), rules=rules)
        if definition.kind == "rules":
            return mapped(body, self._replace_rule)
        _refuse_variables(body)
        return self._plain(body, {})

    def _each(self, rule: Rule, copies: Callable[[Rule], Iterator[Rule]]) -> list[Rule]:
        """So that each rule's errors are reported, and not just the first one's."""
        with self._report.collecting(), placed(rule.span):
            if made := list(copies(rule)):
                return made
            raise FstlangError("this rule changes no segment", rule.span, "check the signs and the values")
        return []

    def _replace_rule(self, rule: Node) -> Node:
        assert isinstance(rule, syntax.Replace)
        return replace(
            rule, rewrites=tuple(copy for line in rule.rewrites for copy in self._each(line, self._rewrites))
        )

    def _rewrites(self, line: syntax.Rewrite) -> Iterator[syntax.Rewrite]:
        _require_sources(line)
        for changes, contexts in RuleVariables(line, self._strings_of).instances([line.changes, line.contexts], 2):
            made = tuple(self._change(*choice) for choice in changes)
            variables = self._variables(line, changes[0][1])
            yield replace(line, changes=made, contexts=self._contexts(contexts), variables=variables)

    def _pair_rules(self, rule: syntax.PairRule) -> Iterator[syntax.PairRule]:
        centre = _as_changes(rule.centre)
        # Each pair of a centre is demanded by itself, so its variables are never spread within one rule.
        groups = [[centre], rule.contexts, rule.exceptions, [centre]]
        for [(_, setting)], contexts, exceptions, _ in RuleVariables(rule, self._strings_of).instances(groups, 2):
            if not _is_nothing(pairs := self._pairs(rule.centre, setting)):
                places, others = self._contexts(contexts), self._contexts(exceptions)
                variables = self._variables(rule, setting)
                yield replace(rule, centre=pairs, contexts=places, exceptions=others, variables=variables)

    def _variables(self, rule: Rule, setting: Setting) -> tuple[syntax.Parameter, ...]:
        return tuple(mapped(variable, partial(self._plain, setting=setting)) for variable in rule.variables)

    def _contexts(self, choices: list[tuple[Node, Setting]]) -> tuple[syntax.Context, ...]:
        return tuple(made for choice in choices if isinstance(made := self._plain(*choice), syntax.Context))

    def _plain(self, node: Node, setting: Setting) -> Node:
        """With each bundle as its segments. Settings that agree on a part's variables share that part."""
        key = node, tuple(setting[name] for name in self._names_in(node)) if setting else ()
        if key not in self._done:
            if isinstance(node, Bundle):
                self._done[key] = Listed(node.span, tuple(segments_of(node, setting)))
            elif isinstance(node, Name) and isinstance(node.target, Variable):
                self._done[key] = syntax.Symbols(node.span, setting[node.name])
            else:
                self._done[key] = mapped(node, partial(self._plain, setting=setting))
        return self._done[key]

    def _bundle(self, node: Node) -> Bundle | None:
        if isinstance(node, Name):
            return self._named_bundles.get(node.target)
        return node if isinstance(node, Bundle) else None

    def _has_bundle(self, node: Node) -> bool:
        return any(map(self._bundle, node.walk()))

    def _change(self, change: Node, setting: Setting) -> Node:
        if not (isinstance(change, syntax.Change) and self._has_bundle(change.new)) or change.each:
            return self._plain(change, setting)
        span, old, new = change.span, change.old, change.new
        if bundle := self._bundle(new):
            return _listed(change, self._changed(old, replace(bundle, span=new.span), setting))
        if isinstance(new, syntax.Weighted):
            return replace(new, operand=self._change(replace(change, new=new.operand), setting))
        if applies(new, UNION):
            return UNION(span, *(self._change(replace(change, new=choice), setting) for choice in new.operands))
        olds, news, nothing = CONCAT.parts(old), CONCAT.parts(new), syntax.Text(old.span, "")
        if len(olds) == 1 < len(news) and (sum(map(self._has_bundle, news)) == 1 or _is_empty_text(old)):
            olds = tuple(old if self._has_bundle(part) else nothing for part in news)
        if len(olds) == len(news) > 1:
            parts = (syntax.Change(span, *pair) for pair in zip(olds, news, strict=True))
            return in_a_row(span, [self._change(part, setting) for part in parts])
        hint = 'give both sides as many parts, with "" for a missing one; for every string with every other: apply A:B'
        raise FstlangError("cannot tell which segment a bundle here changes", new.span, hint)

    def _pairs(self, node: Node, setting: Setting) -> Node:
        """Of two-level rules. A segment that stays as it is makes no pair, or `=>` would allow it nowhere else."""
        if applies(node, UNION):
            choices = (self._pairs(choice, setting) for choice in node.operands)
            return either(node.span, [choice for choice in choices if not _is_nothing(choice)])
        if applies(node, CROSS) and (bundle := self._bundle(new := node.operands[1])):
            pairs = self._changed(node.operands[0], replace(bundle, span=new.span), setting)
            return _listed(node, [(upper, lower) for upper, lower in pairs if upper != lower])
        return self._plain(node, setting)

    def _changed(self, old: Node, bundle: Bundle, setting: Setting) -> list[tuple[str, str]]:
        if isinstance(plain := self._plain(old, setting), Listed):
            return changed_segments(plain.uppers, bundle, setting)
        strings = self._strings(plain, "what a bundle changes")
        return changed_segments((nfc("".join(symbols)) for symbols in strings), bundle, setting)

    def _strings_of(self, domain: Node, setting: Setting) -> list[Value]:
        return self._strings(self._plain(domain, setting), "the values of a variable")

    def _list_strings(self, node: Node, what: str) -> list[Value]:
        for part in reachable([node], _parts):
            if isinstance(part, Where | Paradigm) or applies(part, GUESS):
                hint = "list the strings, or name a class, a category or a whole lexicon"
                raise FstlangError(f"{what} cannot come from `where`, a paradigm or `guess`", node.span, hint)
        with placed(node.span):
            pairs = finite_pairs(self._evaluator.table(node), what)
        if any(upper != lower for upper, lower in pairs):
            raise FstlangError(f"{what} must be strings, not pairs", node.span, "take one side: upper(a) or lower(a)")
        return sorted({tuple(upper) for upper, _ in pairs})


def _parts(node: Node) -> list[Node]:
    return [node.target] if isinstance(node, Name) and node.target else list(node.children())


def _listed(node: Node, pairs: list[tuple[str, str]]) -> Listed:
    return Listed(node.span, tuple(upper for upper, _ in pairs), tuple(lower for _, lower in pairs))


def _is_nothing(node: Node) -> bool:
    return not node.uppers if isinstance(node, Listed) else applies(node, UNION) and not node.operands


def _is_empty_text(node: Node) -> bool:
    return isinstance(node, syntax.Text) and not node.text


def _as_changes(centre: Node) -> Node:
    """So that a lower side that no segment fits is an error, as it is after an arrow."""
    if applies(centre, UNION):
        return mapped(centre, _as_changes)
    return syntax.Change(centre.span, centre.operands[0], centre.operands[1]) if applies(centre, CROSS) else centre


def _refuse_variables(*nodes: Node) -> None:
    for item, _ in feature_variables(*nodes):
        hint = "write the bundle in the rule itself, or give it to a function there"
        raise FstlangError(f"the variable {item.value} is in no rule", item.span, hint)


def _require_sources(line: syntax.Rewrite) -> None:
    """A value that nothing fixes would give a result for each."""
    for change in (change for change in line.changes if isinstance(change, syntax.Change)):
        known = variables_in(change.old, *line.variables)
        for item, _ in feature_variables(change.new):
            if item.value not in known and not all(
                item.value in variables_in(c) for c in line.contexts or [change.old]
            ):
                others = {use.value for use, _ in feature_variables(line)}
                hint = did_you_mean(item.value, others, "use it on the left side, or in every context", cutoff=0.5)
                raise FstlangError(f"nothing gives the variable {item.value} its value", item.span, hint)
