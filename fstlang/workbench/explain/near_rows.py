"""The rows of large lexicons that an input may come from, and the part of a grammar that they go through."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache
from itertools import islice

import numpy as np

from fstlang.base.symbols import nfc
from fstlang.fst.explore import reachable
from fstlang.fst.table import NOT_FINAL, Side
from fstlang.workbench.entry_tables import EntryTable
from fstlang.workbench.structure import Component

FEW_ROWS = 30  # of so small a lexicon, all are tried
MOST_ROWS = 6
MOST_COMPARED = 400
MOST_CHANGED = 4  # the letters at the end of a stem that inflection may alter

NearRows = dict[EntryTable, list[int]]


def near_rows(tables: Iterable[EntryTable], text: str, side: Side, lemmas: Iterable[str]) -> NearRows:
    """Of each table, the likeliest first. `lemmas` are those of words spelt nearly the same, whose stems may change."""
    found = {table: _near(table, nfc(text), side) for table in tables}
    wanted = set(lemmas) if any(len(table.lines) > FEW_ROWS for table in found) else set()
    for table, rows in found.items() if wanted else ():
        rows += [row for row, lemma in enumerate(table.values["lemma"]) if lemma in wanted and row not in rows]
    return found


def _near(table: EntryTable, text: str, side: Side) -> list[int]:
    is_small = len(table.lines) <= FEW_ROWS
    scores = dict.fromkeys(range(len(table.lines)) if is_small else (), -np.inf)
    if side == "upper":
        scores |= {row: len(lemma) for row, lemma in enumerate(table.values["lemma"]) if lemma in text}
    for column in ("form", *table.replacing) if side == "lower" else ():
        for start, row in _beginning_alike(table.columns[column].lower(), text.lower()):
            form, rest = table.values[column][row].lower(), text[start:].lower()
            shared = next(at for at in range(len(form), -1, -1) if rest.startswith(form[:at]))
            likeness = SequenceMatcher(None, form[shared:], rest[shared : len(form)]).ratio()
            score = shared - (len(form) - shared) * (1 - likeness / 2) - start / 2
            scores[row] = max(score, scores.get(row, score))
    return sorted(scores, key=lambda row: -scores[row])[: None if is_small else MOST_ROWS]


def _beginning_alike(column: str, word: str) -> Iterator[tuple[int, int]]:
    """The rows that begin as the word does at some place in it, up to their last few letters."""
    column, found = f"\n{column}\n", dict[int, int]()
    for start in range(len(word)):
        length = 0
        while start + length < len(word) and f"\n{word[start : start + length + 1]}" in column:
            length += 1
        if length < min(3, len(word)) and start:
            continue
        for shared in range(length, 0, -1):
            rest = "" if start and shared < length - 1 else f".{{0,{min(MOST_CHANGED, shared)}}}"
            matches = re.finditer(f"\n{re.escape(word[start : start + shared])}{rest}(?=\n)", column)
            for match in islice(matches, MOST_COMPARED // len(word) + MOST_ROWS):
                found.setdefault(match.start(), start)
    row = at = 0
    for offset in sorted(found):
        row, at = row + column.count("\n", at, offset), offset
        yield found[offset], row


def near_entries(part: Component, rows: NearRows) -> list[int]:
    """The places of those rows in a part that lists some of a table's."""
    assert part.source
    return [int(at) for at in np.flatnonzero(np.isin(part.details["lines"], part.source.lines[rows[part.source]]))]


def pruned(root: Component, is_wanted: Callable[[Component], bool]) -> Component:
    """Without the links that lead only through unwanted parts of tables. Every machine stays the true one."""

    @cache
    def kept(part: Component) -> Component | None:
        if part.source:
            return part if is_wanted(part) else None
        children = list(map(kept, part.children))
        if children == part.children:
            return part
        if part.kind == "network":
            return _with_links(part, children)
        needed = [children[part.children.index(part.core)]] if part.kind == "cascade" and part.core else children[:1]
        if not any(children if part.kind == "preference" else needed):
            return None
        whole = [
            new or replace(old, kind="other", children=[]) for new, old in zip(children, part.children, strict=True)
        ]
        return replace(part, children=whole)

    return kept(root) or replace(root, kind="other", children=[])


def _with_links(network: Component, children: list[Component | None]) -> Component | None:
    links = [(ends, child) for ends, child in zip(network.details["ends"], children, strict=True) if child]
    reached = reachable([0], lambda state: [target for (source, target), _ in links if source == state])
    if all(network.finals[state] == NOT_FINAL for state in reached):
        return None
    details = network.details | {"ends": [ends for ends, _ in links]}
    return replace(network, children=[child for _, child in links], details=details)
