"""Entries with no paradigm or with no word from theirs, cells that are lacking, and stems that no cell uses."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import islice, product
from math import prod

from fstlang.base import limits
from fstlang.base.diagnostics import Diagnostic, listed
from fstlang.fst import atoms
from fstlang.fst.algebra.aligned import aligned_difference
from fstlang.fst.algebra.boolean import strings_of
from fstlang.fst.algebra.flags import erase_flags
from fstlang.fst.algebra.substrings import right_quotient
from fstlang.fst.explore import reachable
from fstlang.language.build import Build
from fstlang.language.conditions import attribute_text, tests_in
from fstlang.language.morphology.attributes import grouped
from fstlang.language.morphology.nodes import Paradigm, Stem, Where
from fstlang.language.morphology.partition import lexicons_in
from fstlang.language.syntax import Definition, Entries, Inflected
from fstlang.workbench.paths import paths_of, text_of
from fstlang.workbench.provenance import Provenance, rows_of

MOST_COMBINATIONS = 100_000  # of the categories of one cell; so large a table is not meant to be full

Tags = tuple[str, ...]


def findings(build: Build, provenance: Provenance) -> Iterator[Diagnostic]:
    if not provenance.paradigms:
        return
    needed = set(reachable([build.chosen], lambda definition: [*definition.needs, *definition.mentions]))
    paradigms = {paradigm: inflects for paradigm, inflects in provenance.paradigms.items() if paradigm in needed}
    if build.chosen is build.module.default:
        yield from _untaken(build.chosen, provenance)
    categories = {name: tags for part in build.module.with_imports() for name, tags in part.categories.items()}
    yield from _lacking(paradigms, list(categories.values()))
    for paradigm, inflects in paradigms.items():
        yield from _without_words(paradigm, inflects, build)
    yield from _unused_stems(provenance)


def _untaken(chosen: Definition, provenance: Provenance) -> Iterator[Diagnostic]:
    """One finding for each class. An entry that the grammar uses in some other way needs no paradigm."""
    taken = [part for inflects in provenance.paradigms.values() for part in inflects.entries]
    left = {whole: set(range(len(whole.uppers))) for whole in dict.fromkeys(part.origin or part for part in taken)}
    for part in (*taken, *lexicons_in(chosen.body)):
        left.get(part.origin or part, set()).difference_update(rows_of(part))
    subjects = (node for paradigm in provenance.paradigms for node in paradigm.written_nodes if isinstance(node, Where))
    tested = {test.attribute for node in subjects for test in tests_in(node.condition)}
    for whole, rows in ((whole, sorted(rows)) for whole, rows in left.items() if rows):
        deciding = provenance.deciding(whole)
        names = [name for name in deciding if name in tested] or deciding
        keys = zip(*(map(whole.attributes[name].__getitem__, rows) for name in names), strict=True)
        for values, places in (grouped(keys) if names else {(): range(len(rows))}).items():
            having = " and ".join(map(attribute_text, names, values))
            some = ", ".join(whole.uppers[rows[at]] for at in places[:3])
            if len(places) == 1:
                message = f"no paradigm takes {some}{f', which has {having}' if having else ''}"
            else:
                message = f"no paradigm takes {len(places):,} entries{f' with {having}' if having else ''}: {some}"
            hint = "mend the row, or write a paradigm for it"
            place = whole.place_of(rows[places[0]])
            yield Diagnostic(message + ", …" * (len(places) > 3), place, hint, kind="entry without a paradigm")


def _lacking(paradigms: Mapping[Definition, Inflected], categories: Sequence[Tags]) -> Iterator[Diagnostic]:
    """A category counts if some paradigm inflects for it, as none does for the part of speech."""
    used = [{tag for cell in inflects.cells for tag in cell} for inflects in paradigms.values()]
    varying = [category for category in categories if any(len(tags.intersection(category)) > 1 for tags in used)]
    alike: dict[Tags, list[Definition]] = {}

    @cache
    def rows(paradigm: Definition) -> set[tuple[Entries, int]]:
        return {(part.origin or part, row) for part in paradigms[paradigm].entries for row in rows_of(part)}

    for paradigm, inflects in paradigms.items():
        lacking = list(_lacking_cells(inflects.cells, varying))
        # One entry's singular and plural may well come from two paradigms.
        sharing = [other for other in paradigms if lacking and not rows(paradigm).isdisjoint(rows(other))]
        given = {frozenset(cell) for other in sharing for cell in paradigms[other].cells}
        if cells := tuple("".join(tags) for tags in lacking if frozenset(tags) not in given):
            alike.setdefault(cells, []).append(paradigm)
    for cells, own in alike.items():
        who = f"{listed([paradigm.name for paradigm in own])} lack{'s' * (len(own) == 1)}"
        message = f"{who} the cell{'s' * (len(cells) > 1)} {listed(list(cells))}"
        yield Diagnostic(message, own[0].span, f"give a form, or declare a gap: {cells[0]} : -", kind="lacking cell")


def _lacking_cells(cells: Sequence[Tags], categories: Sequence[Tags]) -> Iterator[Tags]:
    """A cell with fewer tags, such as an infinitive's, stands for all that have them; and so does one with more."""
    category_of = {tag: category for category in reversed(categories) for tag in category}
    known, seen = set(map(frozenset, cells)), set[frozenset[str]]()
    for shape in dict.fromkeys(tuple(category_of.get(tag, (tag,)) for tag in cell) for cell in cells):
        for tags in product(*shape) if prod(map(len, shape)) <= MOST_COMBINATIONS else ():
            if (key := frozenset(tags)) not in known and key not in seen and len(key) == len(tags):
                seen.add(key)
                if not any(cell <= key or key <= cell for cell in known):
                    yield tags


def _without_words(paradigm: Definition, inflects: Inflected, build: Build) -> Iterator[Diagnostic]:
    """As where no stem's expression fits the entry. Those whose lemmas the subject alters cannot be judged."""
    if not (inflects.takes_entries_as_listed and build.compiler.build(paradigm)):
        return
    evaluator = build.compiler.evaluator
    tags = atoms.split_word_list(atoms.symbol_strings([*inflects.cells, *inflects.cells]), len(inflects.cells))
    alive = right_quotient(strings_of(erase_flags(evaluator.table(paradigm.body)), "upper"), tags)
    for entries in inflects.entries:
        lemmas = evaluator.table(Entries(entries.span, entries.uppers, None, [], entries.lines))
        dead = {text_of(p.upper) for p in islice(paths_of(aligned_difference(lemmas, alive)), limits.MAX_DEAD_ENTRIES)}
        for at, lemma in enumerate(entries.uppers) if dead else ():
            if lemma in dead:
                hint = f"no stem that the cells use can be made of it, or they are all gaps; see {paradigm.span}"
                message = f"{paradigm.name} takes {lemma}, and gives it no word"
                yield Diagnostic(message, entries.place_of(at), hint, kind="entry without words")


def _unused_stems(provenance: Provenance) -> Iterator[Diagnostic]:
    """A stem may be there for a descendant's cells alone."""
    needed: dict[Definition, set[str]] = {}
    for paradigm, inflects in provenance.paradigms.items():
        for ancestor in reachable([paradigm], _parents):
            needed.setdefault(ancestor, set()).update(inflects.stems)
    for paradigm, names in needed.items():
        for stem in (node for node in paradigm.written_nodes if isinstance(node, Stem) and node.name not in names):
            hint = "use it in a cell, or remove it; to replace an inherited stem, give it that one's name"
            yield Diagnostic(f"no cell uses the stem {stem.name}", stem.span, hint, kind="unreachable")


def _parents(paradigm: Definition) -> list[Definition]:
    written = paradigm.written_nodes[0]
    parent = written.parent.target if isinstance(written, Paradigm) and written.parent else None
    return [parent] if isinstance(parent, Definition) else []
