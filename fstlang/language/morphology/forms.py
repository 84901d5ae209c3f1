"""A cell's form for many entries at once.

A form says what becomes of one entry. Where it uses one stem once, it is applied to the whole lexicon as a transducer
from lemmas to stems. Where it joins two stems, which must be of the same entry, it is worked out entry by entry.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache

from fstlang.base.diagnostics import FstlangError, Span
from fstlang.language import syntax
from fstlang.language.conditions import attribute_name
from fstlang.language.morphology.grids import GAPS, alternatives
from fstlang.language.morphology.inheritance import SURFACE, stem_of, stems_in
from fstlang.language.morphology.nodes import Stem
from fstlang.language.operators import COMPLEMENT, COMPOSE_WORDS, CONCAT, CROSS, LOWER, PREFER, UNION, UPPER
from fstlang.language.rewriting import either, in_a_row, named, substituted
from fstlang.language.syntax import Entries, Node, Operation, Text, applies


def has_stem(node: Node) -> bool:
    return next(stems_in(node), None) is not None


def texts_of(node: Node) -> list[str] | None:
    """The strings of an expression that is only a text, or a choice of texts."""
    if isinstance(node, Text):
        return [node.text]
    is_optional = isinstance(node, syntax.Repeat) and (node.least, node.most) == (0, 1)
    parts = [texts_of(part) for part in node.children()] if is_optional or applies(node, UNION) else [None]
    return None if None in parts else [""] * is_optional + [text for part in parts for text in part or ()]


def affix(node: Node, tags: str = "") -> Node:
    """The tags over the surface strings of an expression with no stem. Its flags stay alive."""
    if not any(isinstance(part, syntax.FlagUse) for part in node.walk()):
        is_changed = any(applies(part, COMPOSE_WORDS) for part in node.walk())
        return CROSS(node.span, Text(node.span, tags), LOWER(node.span, node) if is_changed else node)
    if tags:
        return CONCAT(node.span, affix(Text(node.span, ""), tags), affix(node))
    if applies(node, CONCAT, UNION):
        return replace(node, operands=tuple(map(affix, node.operands)))
    if isinstance(node, syntax.Repeat | syntax.Weighted):
        return replace(node, operand=affix(node.operand))
    return node if isinstance(node, syntax.FlagUse) else CROSS(node.span, Text(node.span, ""), node)


def around_stems(form: Node) -> tuple[list[Node], Node | None, list[Node]]:
    """What stands before the first stem, the stretch from there to the last, and what follows."""
    parts = list(_in_sequence(form))
    if not (places := [at for at, part in enumerate(parts) if has_stem(part)]):
        return [], None, parts
    middle = parts[places[0] : places[-1] + 1]
    return parts[: places[0]], in_a_row(form.span, middle), parts[places[-1] + 1 :]


def _in_sequence(node: Node) -> Iterator[Node]:
    if applies(node, CONCAT):
        for operand in node.operands:
            yield from _in_sequence(operand)
    else:
        yield node


def listed_forms(entries: Entries, cells: list[str]) -> Entries:
    """Each entry with the forms that a column gives it. They are nobody's model, so they have no origin."""
    for row in (row for row, cell in enumerate(cells) if not cell.strip("? ")):
        hint = "leave the cell empty for the regular form, or write - for a gap"
        raise FstlangError(f"{cells[row]} is no form", entries.place_of(row).narrowed_to(cells[row]), hint)
    pairs = [(row, form) for row, cell in enumerate(cells) if cell not in GAPS for form in alternatives(cell)]
    return replace(entries.taking([row for row, _ in pairs]), lowers=[form for _, form in pairs], origin=None, rows=())


class Lifting:
    """For entries whose columns replace the same stems. `columns` has the cells of each such stem."""

    def __init__(
        self,
        subject: Node,
        entries: Entries | None,
        stems: Mapping[str, Stem],
        columns: Mapping[str, list[str]],
        finished: Callable[[Node], Node],
    ) -> None:
        self._subject, self._entries, self._stems, self._columns = subject, entries, stems, columns
        self._finished = finished  # what a new definition's body goes through
        self._stem = cache(self._lifted_stem)
        self.is_by_entry = False  # whether any form had to be

    def lifted(self, form: Node) -> Node:
        """From each lemma to the strings of that form."""
        span = form.span
        if (stem := stem_of(form)) is not None:
            return self._stem(stem)
        if not has_stem(form):
            return CONCAT(span, self.lemmas(span), affix(form))
        if isinstance(form, syntax.Weighted):
            return replace(form, operand=self.lifted(form.operand))
        if applies(form, UNION, PREFER):
            return replace(form, operands=tuple(map(self.lifted, form.operands)))
        if applies(form, CONCAT):
            before, middle, after = around_stems(form)
            assert middle
            core = self._by_entry(middle) if applies(middle, CONCAT) else self.lifted(middle)
            return in_a_row(span, [*map(affix, before), core, *map(affix, after)])
        if isinstance(form, Operation) and not any(map(has_stem, form.operands[1:])):
            first, *others = form.operands
            if form.operator is LOWER:
                return self.lifted(first)
            if form.operator.changes_lower_side:
                return replace(form, operands=(self.lifted(first), *others))
            if form.operator.role in syntax.FILTERS:
                kept = others if form.operator.role == "intersection" else [COMPLEMENT(span, either(span, others))]
                return COMPOSE_WORDS(span, self.lifted(first), *kept)
        return self._by_entry(form)

    def lemmas(self, span: Span) -> Node:
        """Each lemma over nothing."""
        if self._entries is None:
            return CROSS(span, UPPER(span, self._subject), Text(span, ""))
        return self.listing([""] * len(self._entries.uppers))

    def listing(self, lowers: list[str]) -> Node:
        assert self._entries
        return replace(self._entries, lowers=lowers, origin=None, rows=())

    def _lifted_stem(self, name: str) -> Node:
        if name == SURFACE:
            return self._subject
        stem = self._stems[name]
        if name in self._columns and self._entries:
            forms = listed_forms(self._entries, self._columns[name])
            return named(stem.span, stem.name, "stem", forms, syntax.ParadigmPart(attribute_name(name)))
        body = self.lifted(stem.form)
        return body if stem_of(stem.form) is not None else named(stem.span, stem.name, "stem", self._finished(body))

    def _by_entry(self, form: Node) -> Node:
        if (entries := self._entries) is None:
            hint = "after `for`, name lexicons, or choose among their entries with `where`"
            raise FstlangError("this form needs the entries one by one, and the paradigm has none", form.span, hint)
        self.is_by_entry = True
        forms = [self._of_entry(form, row) for row in range(len(entries.uppers))]
        spelt = [[part.text if isinstance(part, Text) else None for part in _in_sequence(one)] for one in forms]
        if not any(None in texts for texts in spelt):
            return self.listing(["".join(filter(None, texts)) for texts in spelt])
        lemmas = replace(entries, lowers=[""] * len(forms), origin=None, rows=())
        rows = (CONCAT(form.span, lemmas.taking([row]), affix(LOWER(form.span, one))) for row, one in enumerate(forms))
        return UNION(form.span, *rows)

    def _of_entry(self, form: Node, row: int) -> Node:
        return substituted(form, {name: self._stem_of_entry(name, row, form.span) for name in stems_in(form)})

    def _stem_of_entry(self, name: str, row: int, span: Span) -> Node:
        assert self._entries
        if name == SURFACE:
            return Text(span, (self._entries.lowers or self._entries.uppers)[row])
        if name in self._columns:
            cell = self._columns[name][row]
            return either(span, [Text(span, form) for form in ([] if cell in GAPS else alternatives(cell))])
        stem = self._of_entry(self._stems[name].form, row)
        return stem if isinstance(stem, Text) else LOWER(span, stem)
