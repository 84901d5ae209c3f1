"""Turning `where`, paradigms, rules with conditions and `guess` into the nodes that every notation yields.

So the evaluator, `explain`, `check` and pictures need not know them. Definitions are expanded in order of need.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from graphlib import TopologicalSorter

from fstlang.base import limits
from fstlang.base.diagnostics import FstlangError, Report, placed
from fstlang.base.symbols import Inventory
from fstlang.fst.explore import reachable
from fstlang.language import syntax
from fstlang.language.conditions import holds, tests_in
from fstlang.language.morphology.attributes import Selector, by_tests
from fstlang.language.morphology.forms import has_stem
from fstlang.language.morphology.guessing import Guesser
from fstlang.language.morphology.inheritance import Inflection, Inheritance
from fstlang.language.morphology.limited_rules import Binder, limited
from fstlang.language.morphology.nodes import Paradigm, Where
from fstlang.language.morphology.paradigms import Inflector, listings_of
from fstlang.language.morphology.partition import Partition, carriers, lexicons_in
from fstlang.language.morphology.sketches import arrows_of
from fstlang.language.operators import GUESS
from fstlang.language.rewriting import called_function, either, inlined, mapped, with_body
from fstlang.language.syntax import Definition, Entries, Module, Name, Node


def expand(module: Module, inventory: Inventory, report: Report) -> list[Guesser]:
    """Gives the definitions of the module and of its imports new bodies, and lists the guessers among them."""
    modules = module.with_imports()
    definitions = [definition for part in modules if part.is_native for definition in part.definitions]
    expander, is_sound = _Expander(modules, definitions, inventory, report), dict[Definition, bool]()
    own = set(definitions)
    for definition in TopologicalSorter({d: own.intersection(d.needs) for d in definitions}).static_order():
        is_sound[definition] = definition.is_whole and all(is_sound.get(used, True) for used in definition.needs)
        if is_sound[definition] and not definition.parameters:
            body: Node = syntax.Broken(definition.span)
            with report.collecting(), placed(definition.span):
                try:
                    body = expander.body_of(definition)
                except RecursionError:
                    raise limits.too_large("levels of nesting", limits.MAX_NESTING) from None
            definition.expand_to(body)
            is_sound[definition] = definition.is_whole
    if all(is_sound.values()):
        expander.inflector.check_columns(expander.selector.tested)
    return expander.guessers


class _Expander:
    def __init__(
        self, modules: list[Module], definitions: list[Definition], inventory: Inventory, report: Report
    ) -> None:
        self._inventory, self._report = inventory, report
        self._lexicons = [definition.body for definition in definitions if isinstance(definition.body, Entries)]
        # A file of rules alone is for others to import, which have the entries.
        self._knows_attributes = bool(self._lexicons) and all(d.is_whole for d in definitions if d.kind == "lexicon")
        for entries in self._lexicons:
            entries.attributes = {
                "lemma": entries.uppers,
                "form": entries.lowers or entries.uppers,
            } | entries.attributes
        self.selector = Selector(report)
        self._binder = Binder({part.source for part in modules if not part.is_native})
        self._inheritance = Inheritance([s for part in modules[::-1] for s in (*part.tags, *part.symbols)], report)
        self.inflector = Inflector(self._inheritance, self.expanded, report)
        self._inflections: dict[Node | None, Inflection] = {}
        self._done: dict[Node, Node] = {}
        self.guessers: list[Guesser] = []
        self._calls: dict[tuple[object, ...], Node] = {}

    def body_of(self, definition: Definition) -> Node:
        if isinstance(definition.body, syntax.ModelBody):
            return definition.body
        if not isinstance(paradigm := definition.body, Paradigm):
            return self.expanded(definition.body)
        stems = tuple(replace(stem, form=self._form(stem.form)) for stem in paradigm.stems)
        cells = tuple(replace(cell, form=cell.form and self._form(cell.form)) for cell in paradigm.cells)
        parent = self._inflections[paradigm.parent.target] if paradigm.parent else None
        inflection = self._inheritance.inflection(replace(paradigm, stems=stems, cells=cells), parent)
        self._inflections[definition] = inflection
        if not paradigm.subject:
            return paradigm
        subject = self.expanded(paradigm.subject)
        tags = [self._inheritance.tags_of(cell.tags.text, cell.span) for cell in inflection.cells.values()]
        gaps = {own: cell.span for own, cell in zip(tags, inflection.cells.values(), strict=True) if not cell.form}
        lexicons = lexicons_in(subject)
        columns = [heading for entries in lexicons for heading in self.inflector.columns(entries, inflection)]
        is_listed = all(entries for _, entries in listings_of(subject))
        needed, arrows = inflection.needed_stems, list(arrows_of(paradigm.subject, inflection))
        definition.inflects = syntax.Inflected(lexicons, tags, gaps, needed, columns, is_listed, arrows)
        return self.expanded(self.inflector.words(definition, subject, inflection))

    def _form(self, node: Node) -> Node:
        """Of a stem or a cell. What has a stem in it is expanded later, once the entries stand in its place."""
        if not has_stem(node):
            return self.expanded(node)
        if isinstance(node, syntax.Call) and (function := called_function(node)):
            return self._form(inlined(node, function))
        if isinstance(node, Where):
            hint = "give those entries a paradigm of their own, like this one; or end a rule in `if`"
            raise FstlangError("`where` cannot choose among the stems of a cell", node.span, hint)
        return mapped(node, self._form)

    def expanded(self, node: Node) -> Node:
        if node not in self._done:
            self._done[node] = result = self._expand(node)
            self._done[result] = result
        return self._done[node]

    def _expand(self, node: Node) -> Node:
        if isinstance(node, Name | syntax.Limited):
            return node
        node = mapped(node, self.expanded)
        match node:
            case Where():
                return self._selected(node)
            case syntax.Replace() | syntax.TwoLevel():
                lines = node.rewrites if isinstance(node, syntax.Replace) else node.rules
                for condition in (line.condition for line in lines if line.condition and self._knows_attributes):
                    self.selector.check(condition, self._lexicons, "of this grammar")
                return limited(node)
            case syntax.Call() if function := called_function(node):
                key = (function, *(o.target if isinstance(o, Name) else o for o in node.operands))
                if key not in self._calls:
                    self._calls[key] = self.expanded(inlined(node, function))
                return self._calls[key]
            case syntax.Call() if node.operator is GUESS:
                return self._guessed(node)
            case syntax.Operation() if node.operator.role == "choice":
                return node
        return self._binder.bound(node)

    def _selected(self, where: Where) -> Node:
        operand, condition = where.operand, where.condition
        self.selector.check(condition, lexicons_in(operand), "here")

        def chosen(node: Node) -> Node:
            if isinstance(node, Entries):
                return self.selector.selected(node, condition)
            if isinstance(node, Name) and (inner := carriers(node)):
                return with_body(node, chosen(inner[0]))
            if isinstance(node, syntax.Operation) and node.operator.role == "choice":
                return mapped(node, chosen)
            parts = Partition(partial(by_tests, tests=set(tests_in(condition)))).of(node)
            return either(where.span, [part for passed, part in parts.items() if holds(condition, passed)])

        return chosen(operand)

    def _guessed(self, call: syntax.Call) -> Node:
        used = {node.target for node in reachable([call.operands[0]], carriers) if isinstance(node, Name)}
        for paradigm in dict.fromkeys(paradigm for paradigm in self.inflector.by_entry if paradigm in used):
            message = f"the cells of {paradigm.name} that use a stem twice are not guessed"
            self._report.warn(message, call.span, "no machine can copy a stem of any length", "not guessed")
        self.guessers.append(Guesser(call, self._inventory, self.selector.tested, self._report))
        return self.guessers[-1].words()
