"""All the forms of a lemma, as tables.

Tags that exclude each other make a slot: a declared category, or else the tags that stand in one place of the
analyses. Two slots are the rows and columns of a grid, and the others say which grid a form is in.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import groupby, islice, pairwise
from typing import NamedTuple

from fstlang.base.grids import Grid, Paradigm
from fstlang.base.symbols import GUESS_TAG
from fstlang.fst.algebra.paths import best_pairs
from fstlang.fst.algebra.rational import concat, optional, star
from fstlang.fst.algebra.relations import compose
from fstlang.fst.atoms import ANYTHING, one_of
from fstlang.fst.table import ArcTable
from fstlang.fst.transducer import Transducer
from fstlang.text.analysis import TagSet

SPARSE = 3  # a further grid with fewer than one cell in so many has no empty rows or columns
NO_TAG = "∅"

Tags = tuple[str, ...]
Forms = dict[str, list[str]]


class _Slot(NamedTuple):
    members: Tags  # in the order in which they are printed
    is_declared: bool

    def of(self, tags: Tags) -> Tags:
        return tuple(tag for tag in tags if tag in self.members)

    def rank(self, value: Tags) -> list[int]:
        return [self.members.index(tag) for tag in value]


def paradigm_of(model: Transducer, lemma: str, most: int) -> Paradigm:
    """The analyses that have only tags before the lemma, and a tag or nothing after it. Compounds are left out."""
    tag_set, categories = TagSet(model.long_symbols), list(model.categories.values())
    allowed = tag_set.declared - {GUESS_TAG}
    forms, is_complete = _forms(model, lemma, allowed, most)
    if not is_complete and allowed:
        # The forms without clitics come before any with them, however long they are.
        found = {tag_set.analysis(analysis).tags for analysis in forms}
        slots = _slots(found, categories)
        if clitics := {tag for slot in _trailing(found, slots) for tag in slot.members}:
            bare, _ = _forms(model, lemma, allowed - clitics, most)
            pairs = ((analysis, form) for part in (bare, forms) for analysis, own in part.items() for form in own)
            forms = _by_analysis(islice(dict.fromkeys(pairs), most))
    analyses: dict[Tags, list[str]] = {}
    for analysis in sorted(forms):
        analyses.setdefault(tag_set.analysis(analysis).tags, []).append(analysis)
    cells = {
        tags: tuple(dict.fromkeys(f for analysis in own for f in forms[analysis])) for tags, own in analyses.items()
    }
    given = tag_set.analysis(lemma)
    groups = [_Tables(group, categories, given.tags) for group in _word_classes(list(cells), categories)]
    grids = [grid for group in groups for grid in group.grids(given.lemma, cells, is_alone=len(groups) == 1)]
    ordered = (
        [a for group in groups for tags in group.in_order for a in analyses[tags]] if categories else sorted(forms)
    )
    return Paradigm(lemma, {analysis: forms[analysis] for analysis in ordered}, tuple(grids), is_complete)


def _forms(model: Transducer, lemma: str, tags: Collection[str], most: int) -> tuple[Forms, bool]:
    tag = one_of(tags)
    ending: ArcTable = star(tag) if tags else optional(concat(one_of("+<["), ANYTHING))
    pairs = best_pairs(compose(concat(star(tag), model.generator.acceptor(lemma), ending), model.table))
    found = list(islice(((upper, lower) for upper, lower, _ in pairs), most + 1))
    return _by_analysis(pair for pair in found[:most] if not pair[0].endswith(GUESS_TAG)), len(found) <= most


def _by_analysis(pairs: Iterable[tuple[str, str]]) -> Forms:
    forms: Forms = {}
    for analysis, form in pairs:
        forms.setdefault(analysis, []).append(form)
    return forms


def _word_classes(analyses: list[Tags], categories: list[Tags]) -> list[list[Tags]]:
    """By their first tag, unless that is one more thing that the word inflects for."""
    groups: dict[Tags, list[Tags]] = {}
    for tags in analyses:
        groups.setdefault(tags[:1], []).append(tags)
    is_one_category = any(all(first and first[0] in members for first in groups) for members in categories)
    rests = {tags[1:] for tags in analyses}
    is_shared = len(rests) < len(analyses) if is_one_category else 2 * len(rests) <= len(analyses)
    if is_shared or (is_one_category and rests == {()}):
        return [analyses] if analyses else []
    order: dict[Tags, int] = {(tag,): at for at, tag in enumerate(tag for members in categories for tag in members)}
    return [groups[first] for first in sorted(groups, key=lambda first: (order.get(first, -1), first))]


def _slots(analyses: Collection[Tags], categories: list[Tags]) -> list[_Slot]:
    """In the order in which they stand. Other tags go by the longest chain of tags that can come before them."""
    present = {tag for tags in analyses for tag in tags}
    slot_of: dict[str, Tags] = {tag: (tag,) for tag in present}
    declared: list[Tags] = []
    for members in categories:
        # A class such as `tags Local = +INE +ELA` may lie within a category, or across several.
        is_exclusive = all(len(set(tags).intersection(members)) < 2 for tags in analyses)
        if is_exclusive and all(set(other) < set(members) or set(other).isdisjoint(members) for other in declared):
            declared = [other for other in declared if set(other).isdisjoint(members)] + [members]
            slot_of.update(dict.fromkeys(present.intersection(members), members))
    earlier: dict[Tags, set[Tags]] = {members: set() for members in slot_of.values()}
    for first, second in {pair for tags in analyses for pair in pairwise(map(slot_of.__getitem__, tags))}:
        earlier[second].add(first)
    depths: dict[Tags, int] = {}
    try:
        for members in TopologicalSorter(earlier).static_order():
            depths[members] = 1 + max(map(depths.__getitem__, earlier[members]), default=-1)
    except CycleError:
        for tags in analyses:
            for at, tag in enumerate(dict.fromkeys(tags)):
                depths[slot_of[tag]] = max(at, depths.get(slot_of[tag], 0))
    slots = []
    for _, level in groupby(sorted(depths, key=lambda members: (depths[members], members)), depths.__getitem__):
        found = list(level)
        slots += [_Slot(members, is_declared=True) for members in found if members in declared]
        if others := tuple(members[0] for members in found if members not in declared):
            slots.append(_Slot(others, is_declared=False))
    return slots


def _is_optional(slot: _Slot, analyses: Collection[Tags]) -> bool:
    """Whether most words that have one of its tags are words without it too."""
    without = [tuple(tag for tag in tags if tag not in slot.members) for tags in analyses if slot.of(tags)]
    return 2 * sum(tags in analyses for tags in without) > len(without)


def _trailing(analyses: Collection[Tags], slots: list[_Slot]) -> Iterator[_Slot]:
    for slot in slots[:0:-1]:
        if not _is_optional(slot, analyses):
            break
        yield slot


class _Tables:
    """Of one word class."""

    def __init__(self, analyses: list[Tags], categories: list[Tags], given: Tags) -> None:
        self._analyses, self._given = analyses, given
        self._slots = slots = _slots(analyses, categories)
        known = set(analyses)
        trailing = list(_trailing(known, slots))
        varying = [slot for slot in slots if len({slot.of(tags) for tags in analyses}) > 1]
        # A lemma that has only the plural shows its singular as a gap.
        lacking = [slot for slot in slots[1:] if slot not in varying and 1 < len(self._values(slot, analyses)) < 4]
        inner = [slot for slot in varying if slot not in trailing][::-1]
        inner.sort(key=lambda slot: (not slot.is_declared, slot.is_declared and _is_optional(slot, known)))
        axes = [*inner, *lacking[::-1], *(slot for slot in trailing[::-1] if slot in varying)][:2]
        # The longer one goes down the page.
        self._axes = sorted(axes, key=lambda s: (s in trailing, -len(self._values(s, analyses)), slots.index(s)))
        self._others = [slot for slot in slots if slot not in axes]
        self._outer = sorted(self._others, key=lambda slot: slot not in trailing)

    def _values(self, slot: _Slot, analyses: list[Tags]) -> list[Tags]:
        found = {slot.of(tags) for tags in analyses}
        if any(found) and slot.is_declared and not slot.of(self._given):
            found.update((tag,) for tag in slot.members)
        elif any(found):
            found.update(filter(None, map(slot.of, self._analyses)))
        return sorted(found, key=slot.rank)

    @cached_property
    def in_order(self) -> list[Tags]:
        slots = [*self._outer, *(slot for slot in self._slots if slot in self._axes)]
        return sorted(self._analyses, key=lambda tags: [slot.rank(slot.of(tags)) for slot in slots])

    def _title(self, tags: Tags) -> str:
        return "".join(tag for slot in self._others for tag in slot.of(tags))

    def grids(self, lemma: str, cells: Mapping[Tags, Tags], *, is_alone: bool) -> Iterator[Grid]:
        parts = [(title, list(own)) for title, own in groupby(self.in_order, self._title)]
        is_bare = is_alone and len(parts) == 1 and not any(slot.is_declared for slot in self._slots)

        def is_grid(part: tuple[str, list[Tags]]) -> bool:
            """A word that has no tag of the grid, such as an infinitive, is listed."""
            return any(slot.of(tags) for slot in self._axes for tags in part[1])

        for are_grids, run in groupby(parts, is_grid):
            if are_grids:
                yield from (self._grid(lemma, title, own, cells, is_bare=is_bare) for title, own in run)
            else:
                listed = [tags for _, own in run for tags in own]
                yield Grid("", tuple(lemma + "".join(t) for t in listed), ("",), tuple((cells[t],) for t in listed))

    def _grid(self, lemma: str, title: str, analyses: list[Tags], cells: Mapping[Tags, Tags], *, is_bare: bool) -> Grid:
        down, across = [*self._axes, _Slot((), is_declared=False)][:2]
        rows, columns = self._values(down, analyses), self._values(across, analyses)
        forms: dict[tuple[Tags, Tags], Tags] = {}
        for tags in analyses:
            forms[down.of(tags), across.of(tags)] = forms.get((down.of(tags), across.of(tags)), ()) + cells[tags]
        if SPARSE * len(forms) < len(rows) * len(columns) and title != self._title(self.in_order[0]):
            rows = [row for row in rows if any((row, column) in forms for column in columns)]
            columns = [column for column in columns if any((row, column) in forms for row in rows)]
        table = tuple(tuple(forms.get((row, column), ()) for column in columns) for row in rows)
        headings = tuple("".join(column) or NO_TAG * (len(columns) > 1) for column in columns)
        if is_bare:
            return Grid("", tuple(title + "".join(row) or NO_TAG for row in rows), headings, table)
        return Grid(lemma + title, tuple("".join(row) or NO_TAG for row in rows), headings, table)
