"""A paradigm's stems and cells, with all that it inherits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from fstlang.base.diagnostics import FstlangError, Report, Span, did_you_mean
from fstlang.fst.explore import reachable
from fstlang.language.morphology.grids import read_grid
from fstlang.language.morphology.nodes import BASE_STEM, Cell, Paradigm, Stem
from fstlang.language.rewriting import substituted
from fstlang.language.syntax import Name, Node, Parameter
from fstlang.text.analysis import TagSet

SURFACE = ""  # the stem that all others come from: the entry's surface form


def stem_named(name: str, span: Span) -> Name:
    return Name(span, name, Parameter(span, name))


def stem_of(node: Node) -> str | None:
    return node.name if isinstance(node, Name) and isinstance(node.target, Parameter) else None


def stems_in(node: Node) -> Iterator[str]:
    return (stem for part in node.walk() if (stem := stem_of(part)) is not None)


@dataclass
class Inflection:
    stems: dict[str, Stem]  # one that a child redefines in terms of itself stays, with a prime
    cells: dict[frozenset[str], Cell]  # by their tags, in whatever order

    @cached_property
    def needed_stems(self) -> set[str]:
        used = [stem for cell in self.cells.values() if cell.form for stem in stems_in(cell.form)]
        needed = reachable(used, lambda name: stems_in(self.stems[name].form) if name != SURFACE else ())
        return {name.rstrip("'") for name in needed}


class Inheritance:
    def __init__(self, symbols: Sequence[str], warnings: Report) -> None:
        self._warnings = warnings
        self._symbols = symbols  # in the order of their declarations
        self._tag_set = TagSet(symbols)

    def tags_of(self, text: str, place: Span) -> tuple[str, ...]:
        runs = self._tag_set.runs("_" + text)
        if stray := next(filter(None, [runs[0][1:], *runs[2::2]]), "" if text else "an empty heading"):
            hint = did_you_mean(stray, self._tag_set.declared, "a cell is named by declared tags, as in +N+PL")
            raise FstlangError(f"{stray} is not a tag", place.narrowed_to(stray), hint)
        return tuple(runs[1::2])

    def inflection(self, paradigm: Paradigm, parent: Inflection | None) -> Inflection:
        report = Report()
        stems = self._stems(paradigm, parent, report)
        own = list(paradigm.cells)
        if paradigm.grid:
            with report.collecting():
                own[:0] = read_grid(paradigm.grid, stems, self.tags_of, self._symbols, has_parent=bool(parent))
        inherited, cells = parent.cells if parent else {}, dict[frozenset[str], Cell]()
        for cell in own:
            with report.collecting():
                key = frozenset(self.tags_of(cell.tags.text, cell.tags.span))
                if key in cells:
                    message, hint = f"the cell {cell.tags.text} is given twice", f"the first is at {cells[key].span}"
                    raise FstlangError(message, cell.tags.span, f"{hint}; join two forms with |")
                if inherited and key not in inherited:
                    shared = frozenset.intersection(*inherited)
                    if meant := inherited.get(key | shared):
                        message = f"{cell.tags.text} is a new cell, and does not replace {meant.tags.text}"
                        self._warnings.warn(message, cell.tags.span, "to replace that one, give all its tags")
                # The parent's order of the tags holds, so that all the words of a family are analysed alike.
                cells[key] = replace(cell, tags=inherited[key].tags) if key in inherited else cell
        report.raise_errors()
        return Inflection(stems, inherited | cells)

    def _stems(self, paradigm: Paradigm, parent: Inflection | None, report: Report) -> dict[str, Stem]:
        base = Stem(paradigm.span, BASE_STEM, stem_named(SURFACE, paradigm.span))
        stems, own = dict(parent.stems) if parent else {BASE_STEM: base}, dict[str, Stem]()
        for stem in paradigm.stems:
            if (first := own.setdefault(stem.name, stem)) is not stem:
                report.error(f"the stem {stem.name} is given twice", stem.span, f"the first is at {first.span}")
            if stem.name in stems and stem.name in stems_in(stem.form):
                earlier = stem.name + "'" * len(stems)
                stems[earlier] = stems[stem.name]
                stem = replace(stem, form=substituted(stem.form, {stem.name: stem_named(earlier, stem.span)}))
            stems[stem.name] = stem
        try:
            TopologicalSorter({name: list(stems_in(stem.form)) for name, stem in stems.items()}).prepare()
        except CycleError as error:
            cycle = error.args[1][::-1]
            message = f"the stem {cycle[0]} is defined in terms of itself: {' -> '.join(cycle)}"
            report.error(message, stems[cycle[0]].span, f"derive one of them from `{BASE_STEM}`")
        return stems
