"""Which written lexicon, paradigm and rule the nodes of an expanded grammar come from."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np

from fstlang.base.diagnostics import Span
from fstlang.fst.explore import reachable
from fstlang.language import syntax
from fstlang.language.build import Build
from fstlang.language.conditions import AttributeTest, attribute_text, tests_in
from fstlang.language.morphology.attributes import OWN_FORMS
from fstlang.language.morphology.nodes import Where
from fstlang.language.syntax import Definition, Entries
from fstlang.workbench.entry_tables import EntryTable, TakingParadigm


def rows_of(entries: Entries) -> Sequence[int]:
    return entries.rows if entries.origin else range(len(entries.uppers))


def _tests_of(node: syntax.Node) -> Iterator[AttributeTest]:
    if isinstance(node, Where | syntax.Rewrite | syntax.PairRule) and node.condition:
        yield from tests_in(node.condition)


class Provenance:
    """Expansion copies a lexicon or a rule many times, but every copy keeps the span of the written one."""

    def __init__(self, build: Build, file_of: Callable[[Span], str]) -> None:
        self._file_of, self._symbols = file_of, sorted(build.compiler.evaluator.inventory.symbols)
        modules = build.module.with_imports()
        self.definitions = [definition for part in modules if part.is_native for definition in part.definitions]
        self.lexicons = {d.body.span: d for d in self.definitions if isinstance(d.body, Entries) and d.body.attributes}
        self.paradigms = {definition: definition.inflects for definition in self.definitions if definition.inflects}
        written = [node for definition in self.definitions for node in definition.written_nodes]
        self.tests = list(dict.fromkeys(test for node in written for test in _tests_of(node)))
        expanded = (node for definition in self.definitions for node in definition.nodes)
        self._limited = {node.span: node.rules for node in expanded if isinstance(node, syntax.Limited)}
        self.table_of = cache(self._table_of)
        self.subject = build.chosen  # a paradigm that it does not use takes no entry

    def lexicon_of(self, entries: Entries) -> Definition | None:
        return self.lexicons.get(entries.span)

    def as_written(self, rule: syntax.Replace) -> syntax.Replace:
        """With the lines whose conditions do not hold for this copy."""
        written = self._limited.get(rule.span)
        return written if isinstance(written, syntax.Replace) else rule

    def deciding(self, entries: Entries) -> list[str]:
        """The attributes on which it may depend what words an entry gives, besides its forms."""
        tested = {"only", *(test.attribute for test in self.tests)}.difference(OWN_FORMS)
        return [name for name in entries.attributes if name in tested]

    def notes_on(self, entries: Entries) -> str:
        """A line for each entry, with the deciding attributes that it has."""
        names = self.deciding(entries)
        note = cache(lambda row: ", ".join(attribute_text(*it) for it in zip(names, row, strict=True) if it[1]))
        return "\n".join(map(note, zip(*(entries.attributes[name] for name in names), strict=True)))

    def _table_of(self, lexicon: Definition) -> EntryTable | None:
        """None if the grammar treats all its entries alike."""
        whole = lexicon.body
        assert isinstance(whole, Entries)
        paradigms, replacing = [], list[str]()
        used = set(reachable([self.subject], lambda d: [*d.needs, *(() if d.inflects else d.mentions)]))
        for paradigm, inflects in (item for item in self.paradigms.items() if item[0] in used):
            if own := [rows_of(part) for part in inflects.entries if (part.origin or part) is whole]:
                rows = np.concatenate([np.array(taken, np.int32) for taken in own])
                gaps = [self._place(inflects.gaps[cell]) if cell in inflects.gaps else "" for cell in inflects.cells]
                cells = [list(cell) for cell in inflects.cells]
                paradigms.append(TakingParadigm(paradigm.name, self._place(paradigm.span), rows, cells, gaps))
                replacing += [name for name in inflects.columns if name in whole.attributes and name not in replacing]
        if not ((deciding := self.deciding(whole)) or paradigms):
            return None
        values = whole.attributes | {"lemma": whole.uppers, "form": whole.lowers or whole.uppers}
        columns = {name: _joined(values[name]) for name in (*OWN_FORMS, *deciding, *replacing)}
        tests, lines = [test for test in self.tests if test.attribute in columns], np.array(whole.lines, np.int32) + 1
        file = self._file_of(whole.span)
        return EntryTable(lexicon.name, file, lines, columns, tests, replacing, paradigms, self._symbols)

    def _place(self, span: Span) -> str:
        return f"{self._file_of(span)}:{span.line}"


def _joined(column: list[str]) -> str:
    text = "\n".join(column)
    return text if text.count("\n") < len(column) else "\n".join(cell.replace("\n", " ") for cell in column)
