"""Causes that lie in an entry's row: its class, a column that replaces a form, a gap, or no paradigm at all.

They are found as counterfactuals (Wachter, Mittelstadt and Russell 2017). The few rows near the input are put into
every part of their table, each behind a marker, and carried through the grammar. A path that gives the input then
names a part in which a row would have to be; and any member of that part shows which attributes would put it there.
It takes one small composition for each stage of the grammar.
"""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from fstlang.base.diagnostics import FstlangError
from fstlang.base.limits import LimitError
from fstlang.base.symbols import Inventory
from fstlang.fst import atoms
from fstlang.fst.algebra.aligned import aligned_difference
from fstlang.fst.algebra.cascade import table_of
from fstlang.fst.algebra.optimization import trim
from fstlang.fst.algebra.rational import (
    concat_unoptimized,
    network_unoptimized,
    union_unoptimized,
    weighted,
    without_weights,
)
from fstlang.fst.algebra.relations import invert
from fstlang.fst.atoms import ANYTHING, NOTHING
from fstlang.fst.rules.twolevel.constraints import TwoLevelRules
from fstlang.fst.table import NOT_FINAL, ArcTable, Side
from fstlang.fst.transducer import Transducer
from fstlang.language.conditions import attribute_text, condition_text
from fstlang.language.morphology.attributes import OWN_FORMS
from fstlang.language.operators import FUNCTIONS
from fstlang.language.syntax import Arguments, Node
from fstlang.text.analysis import TagSet
from fstlang.workbench.entry_tables import NOWHERE, EntryTable, TakingParadigm
from fstlang.workbench.explain import faults
from fstlang.workbench.explain.near_rows import NearRows, near_entries
from fstlang.workbench.paths import SymbolPath, between, compact, marker, on_side, passing_paths, side_of, text_of
from fstlang.workbench.structure import Component

MOST_PATHS = 300
MOST_FORMS = 3
LARGEST = 300_000  # states and arcs of one machine around the rows


class RowCause(NamedTuple):
    distance: float
    text: str
    analysis: str  # whose true derivation shows what the row gives instead


class _Supposition(NamedTuple):
    """That the row were in the part; or, with a `column`, that it had nothing there."""

    table: EntryTable
    row: int
    part: Component
    column: str = ""


def of_analysis(rows: NearRows, text: str, tags: TagSet) -> RowCause | None:
    """Where no row of the lemma has a cell for those tags."""
    wanted, causes = set(tags.tags_in(text)), []
    for table, near in rows.items():
        own = [row for row in near if _is_lemma_of(table.values["lemma"][row], text, tags)]
        known = {tag for paradigm in table.paradigms for cell in paradigm.cells for tag in cell}
        for row in own:
            if not (paradigms := table.paradigms_of(row)):
                continue
            for paradigm in paradigms:
                if not (lack := _lack(paradigm, wanted, known)):
                    return None
                causes.append(f"{_with_paradigm(table, row, paradigm)}, which {lack}")
    return RowCause(faults.RULE + 1.25, "; and ".join(causes), "") if causes else None


def _is_lemma_of(lemma: str, analysis: str, tags: TagSet) -> bool:
    return lemma in analysis and not "".join(tags.runs("_" + analysis.replace(lemma, "", 1))[::2])[1:]


def _lack(paradigm: TakingParadigm, tags: set[str], known: set[str]) -> str:
    """Nothing is said where the tags may be those of a cell and of something that follows the paradigm."""
    fitting = [(cell, gap) for cell, gap in zip(paradigm.cells, paradigm.gaps, strict=True) if tags.issuperset(cell)]
    if not all(gap for _, gap in fitting):
        return ""
    if fitting:
        cell, gap = max(fitting, key=lambda found: len(found[0]))
        return f"has a gap at {''.join(cell)} ({gap})"
    is_partial = any(tags.issubset(cell) for cell in paradigm.cells)
    return "" if is_partial or not tags <= known else "has no cell for those tags"


def _with_paradigm(table: EntryTable, row: int, paradigm: TakingParadigm) -> str:
    own = [name for name in _tested(table) if table.values[name][row]]
    having = f", with {table.described(row, own)}," if own else ""
    return f"{table.cited(row)}{having} follows {paradigm.name} ({paradigm.place})"


def _tested(table: EntryTable) -> list[str]:
    return [name for name in table.columns if name not in OWN_FORMS and any(t.attribute == name for t in table.tests)]


class Suppositions:
    def __init__(self, whole: Transducer, root: Component, rows: NearRows) -> None:
        self._whole, self._root, self._rows = whole, root, rows
        self._made: list[_Supposition] = []
        self._words = cache(self._words_anew)
        self._pairs = cache(self._pairs_anew)
        self._holds_rows = cache(lambda part: bool(part.source or any(map(self._holds_rows, part.children))))
        self._witness = cache(self._witness_anew)

    def cause(self, upper: ArcTable | None, lower: ArcTable | None, reads: Side) -> RowCause | None:
        """None also if the input needs no supposition, and so fails for another reason."""
        try:
            table = between(upper, self._words(self._root, None, True), lower)
        except LimitError:
            return None
        best: tuple[tuple[float, ...], _Supposition, SymbolPath] | None = None
        for path in islice(passing_paths(table, reads), MOST_PATHS):
            if not (made := [self._made[at] for at in {at for at, _ in path.pieces()}]):
                return None
            if len(made) == 1 and (rank := self._rank(made[0])) and (best is None or rank < best[0]):
                best = rank, made[0], path
        if best is None:
            return None
        analysis = text_of(best[2].upper)
        return RowCause(best[0][0], self._worded(best[1], analysis, text_of(best[2].lower)), analysis)

    # The words that the rows could give

    def _words_anew(self, part: Component, within: _Supposition | None, is_whole: bool) -> ArcTable:
        """`within` is a supposition that has been made further out, which then allows no other."""
        if part.source:
            return self._entries(part, within)
        if not (self._holds_rows(part) or _is_group(part)):
            return NOTHING if is_whole else self._checked(without_weights(part.table))
        table = self._joined(part, within, is_whole)
        if variants := [] if within else list(self._without_a_column(part, is_whole)):
            return union_unoptimized([table, *variants])
        return self._checked(table)

    @staticmethod
    def _checked(table: ArcTable) -> ArcTable:
        if table.size > LARGEST:
            raise LimitError("the grammar is too large around these rows")
        return table

    def _joined(self, part: Component, within: _Supposition | None, is_whole: bool) -> ArcTable:
        """Nothing comes of an operation that cannot be done again."""
        if part.kind == "network":
            is_whole = is_whole and part.is_choice
            links = [(source, self._words(child, within, is_whole), target) for source, child, target in part.links]
            finals = [weight if weight == NOT_FINAL else 0 for weight in part.finals]
            return trim(network_unoptimized(finals, [link for link in links if not link[1].is_empty]))
        if part.kind == "cascade" and part.core:
            at, table = part.children.index(part.core), self._words(part.core, within, is_whole)
            for stage in part.children[at + 1 :] if not table.is_empty else ():
                rules = stage.machine
                table = trim(rules.apply(table)) if isinstance(rules, TwoLevelRules) else _after(table, stage)
            for stage in part.children[:at][::-1]:
                table = between(without_weights(stage.table), table, None)
            return table
        if part.kind == "preference":
            return self._preferred(part, [self._words(choice, within, is_whole) for choice in part.children])
        if part.kind == "inverse":
            return invert(self._words(part.children[0], within, is_whole))
        if part.kind == "projection":
            return side_of(self._words(part.children[0], within, is_whole), part.details["side"], with_flags=True)
        if part.kind == "filter" and not part.details["keeps"]:  # what it takes away needs no supposition
            return self._words(part.children[0], within, is_whole)
        if "function" in part.details and not (first := self._words(part.children[0], within, False)).is_empty:
            return _applied(part.details["function"], [first, *(argument.table for argument in part.variants)])
        return NOTHING

    @staticmethod
    def _preferred(part: Component, tables: list[ArcTable]) -> ArcTable:
        side: Side = part.details["side"]
        kept = tables[:1]
        for at, table in enumerate(tables[1:], 1):
            own = side_of(without_weights(table), side)
            rivals = [*tables[:at], *(on_side(side, own, choice.table) for choice in part.children[:at])]
            taken = side_of(without_weights(trim(union_unoptimized(rivals))), side)
            kept.append(on_side(side, aligned_difference(ANYTHING, taken), table))
        return trim(union_unoptimized(kept))

    def _pairs_anew(self, table: EntryTable, upper: str, lower: str) -> ArcTable:
        return compact(atoms.word_lists(Inventory(table.symbols), [atoms.WordList([upper], [lower], [])])[0])

    def _supposing(self, supposition: _Supposition, table: ArcTable) -> ArcTable:
        self._made.append(supposition)
        return concat_unoptimized(weighted(atoms.string([marker(len(self._made) - 1)]), 1), table)

    def _entries(self, part: Component, within: _Supposition | None) -> ArcTable:
        table = part.source
        assert table
        rows = ([within.row] if within.table is table else []) if within else self._rows[table]
        if "rows" not in part.details:
            listed = list(part.entries()) if (places := near_entries(part, {table: rows})) else []
            return union_unoptimized([NOTHING, *(self._pairs(table, *listed[at][:2]) for at in places)])
        tables = [NOTHING]
        for row in rows:
            pair = self._pairs(table, table.values["lemma"][row], table.values["form"][row])
            if row in part.details["rows"]:
                tables.append(pair)
            elif not within:
                tables.append(self._supposing(_Supposition(table, row, part), pair))
        return union_unoptimized(tables)

    def _without_a_column(self, group: Component, is_whole: bool) -> Iterator[ArcTable]:
        """A group is the words of the entries that have filled the same columns."""
        parts = [part for part in group.walk() if part.source] if _is_group(group) else []
        for table in dict.fromkeys(part.source for part in parts if part.source):
            lines = {line for part in parts for line in part.details["lines"].tolist()}
            for row in (row for row in self._rows[table] if table.lines[row] in lines):
                for variant in group.variants:
                    supposition = _Supposition(table, row, group, variant.details["without"])
                    yield self._supposing(supposition, self._words(variant.children[0], supposition, is_whole))

    # What a supposition asks of the row

    def _witness_anew(self, supposition: _Supposition) -> tuple[int, list[str]]:
        """The member of the part that the fewest attributes set apart from the row, and those attributes."""
        table, row, part, _ = supposition
        values, tested = table.values, _tested(table)

        @cache
        def differs(name: str, value: str) -> bool:
            tests = (test.passes for test in table.tests if test.attribute == name)
            return any(bool(passes(value)) != bool(passes(values[name][row])) for passes in tests)

        filled = [name for name in table.replacing if values[name][row]]
        members = part.details["rows"].tolist()
        groups: dict[tuple[str, ...], list[int]] = {}
        for member, *own in zip(members, *(map(values[n].__getitem__, members) for n in tested + filled), strict=True):
            groups.setdefault(tuple(own), []).append(member)

        def apart(member: int) -> list[str]:
            names = [name for name in tested if differs(name, values[name][member])]
            return names + [name for name in filled if not values[name][member]]

        nearest = min(groups.values(), key=lambda group: len(apart(group[0])))
        for member in nearest:
            if not (forms := [name for name in OWN_FORMS if differs(name, values[name][member])]):
                break
        return member, apart(member) + forms

    def _rank(self, supposition: _Supposition) -> tuple[float, ...]:
        """Empty if no attribute is to blame. A rule with a condition is better named by the search for rules."""
        table, row, _, column = supposition
        order = self._rows[table].index(row)
        if column:
            return faults.REMOVED, order, 0
        witness, names = self._witness(supposition)
        if not names:
            return ()
        own, needed = ({paradigm.name for paradigm in table.paradigms_of(it)} for it in (row, witness))
        is_alike = bool(own & needed) and set(names).isdisjoint(table.replacing)
        distance = faults.RULE + (1.75 if is_alike else 1.4)
        gained = sum(bool(table.values[name][witness]) for name in names)  # `no grade` says more than some other grade
        return (distance if len(names) == 1 or not own else distance + len(names) - 1), order, len(names), gained

    def _worded(self, supposition: _Supposition, analysis: str, word: str) -> str:
        table, row, _, column = supposition
        forms = self._whole.generator.texts(analysis, MOST_FORMS)
        outcome = f"{analysis} comes out as {', '.join(forms)}" if forms else f"{analysis} has no form"
        if column:
            cell = table.values[column][row]
            if not cell.strip("-–— "):
                return f"{table.cited(row)} has a gap in the column {column}, so {outcome}"
            return f"{table.cited(row)} has {cell} in the column {column}, so {outcome}"
        witness, names = self._witness(supposition)
        plain = [name for name in names if name not in OWN_FORMS]
        needs = [attribute_text(name, table.values[name][witness]) for name in plain]
        for test in (test for test in table.tests if test.attribute in OWN_FORMS):
            passes = [bool(test.passes(table.values[test.attribute][it])) for it in (row, witness)]
            needs += [f"{'' if passes[1] else 'not '}{condition_text(test)}"] if passes[0] != passes[1] else []
        own, others = table.paradigms_of(row), table.paradigms_of(witness)
        other = next((f", as in {p.name} ({p.place})" for p in others if all(p is not it for it in own)), "")
        need, having = f"{word} would need {' and '.join(needs)}{other}", table.described(row, plain)
        if others and not own:
            return f"no paradigm takes {table.cited(row)}{f', which has {having}' if plain else ''}; {need}"
        if own and other:
            return f"{_with_paradigm(table, row, own[0])}, so {outcome}; {need}"
        return f"{table.cited(row)} has {having or table.described(row, names)}, so {outcome}; {need}"


def _is_group(part: Component) -> bool:
    return any("without" in variant.details for variant in part.variants)


def _applied(function: str, tables: list[ArcTable]) -> ArcTable:
    operator, given = FUNCTIONS[function], {Node(NOWHERE): without_weights(trim(table)) for table in tables}
    try:
        operation = operator(NOWHERE, *given)
        return table_of(operator.function(Arguments(operation, given.__getitem__, given.__getitem__, Inventory(()))))
    except FstlangError:
        return NOTHING


def _after(table: ArcTable, stage: Component) -> ArcTable:
    return between(table, without_weights(stage.table), None)
