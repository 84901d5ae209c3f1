"""Choosing among the entries of a lexicon by their attributes."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import TypeVar

from fstlang.base.diagnostics import FstlangError, Report, did_you_mean, listed
from fstlang.language.conditions import AttributeTest, Condition, tests_in
from fstlang.language.syntax import Entries

Key = TypeVar("Key", bound=Hashable)
DIRECTIONS = ("parse", "generate")


def check_values(entries: Entries, report: Report) -> None:
    """Each value is one of those that the lexicon declares for its attribute."""
    only = AttributeTest(entries.span, "only", patterns=(f"(?i){'|'.join(DIRECTIONS)}",))
    for domain in (only, *entries.domains):
        column = entries.attributes.get(domain.attribute, [])
        if strays := {value for value in set(column) if value and not domain.passes(value)}:
            hint = "write parse or generate" if domain is only else f"its values are declared at {domain.span}"
            for row, value in ((row, value) for row, value in enumerate(column) if value in strays):
                message = f"{domain.attribute} cannot be {value}"
                report.error(message, entries.place_of(row).narrowed_to(value), hint, "undeclared value")


class Selector:
    """Remembers where each value stands, since every paradigm of a grammar selects from the same lexicon."""

    def __init__(self) -> None:
        self._rows_by_value = cache(self._indexed)

    @staticmethod
    def _indexed(entries: Entries, attribute: str) -> dict[str, list[int]]:
        return grouped(entries.attributes.get(attribute) or [""] * len(entries.uppers))

    def selected(self, entries: Entries, condition: Condition) -> Entries:
        return entries.taking(sorted(self._rows(entries, condition, None)))

    def _rows(self, entries: Entries, condition: Condition, among: set[int] | None) -> set[int]:
        if isinstance(condition, AttributeTest):
            if among is not None and condition.attribute in entries.attributes:
                column, passes = entries.attributes[condition.attribute], cache(condition.passes)
                return {row for row in among if passes(column[row])}
            index = self._rows_by_value(entries, condition.attribute)
            found = set(chain.from_iterable(rows for value, rows in index.items() if condition.passes(value)))
            return found if among is None else found & among
        if condition.word == "or":
            return set().union(*(self._rows(entries, part, among) for part in condition.parts))
        if condition.word == "not":
            rows = set(range(len(entries.uppers))) if among is None else among
            return rows - self._rows(entries, condition.parts[0], among)
        for part in condition.parts:
            among = self._rows(entries, part, among)
        return among or set()

    def check(self, condition: Condition, lexicons: Iterable[Entries], where: str) -> None:
        """Some entry has each attribute and each value. The rest of a lexicon counts, and so do declared values."""
        whole = list(dict.fromkeys(entries.origin or entries for entries in lexicons))
        report = Report()
        for test in tests_in(condition):
            with report.collecting():
                self._check(test, whole, where)
        report.raise_errors()

    def _check(self, test: AttributeTest, lexicons: list[Entries], where: str) -> None:
        name = test.attribute
        if not (having := [entries for entries in lexicons if name in entries.attributes]):
            known = sorted({attribute for entries in lexicons for attribute in entries.attributes})
            hint = did_you_mean(name, known, f"the attributes are {listed(known)}" if known else "")
            raise FstlangError(f"no entry {where} has the attribute {name}", test.span.narrowed_to(name), hint)
        domains = [domain for entries in having for domain in entries.domains if domain.attribute == name]
        indexes = [self._rows_by_value(entries, name) for entries in having] if test.values or test.patterns else []
        for value in test.values:
            if not any(value in index for index in indexes) and not any(domain.passes(value) for domain in domains):
                known = sorted({found for index in indexes for found in index} - {""})
                hint = did_you_mean(value, known, f"its values are {listed(known)}")
                raise FstlangError(f"no entry {where} has {name} = {value}", test.span, hint)
        for pattern in () if domains else test.patterns:
            passes = replace(test, values=(), patterns=(pattern,)).passes
            if not any(map(passes, chain.from_iterable(indexes))):
                hint = "a pattern must match the whole value"
                raise FstlangError(f'no entry {where} has a {name} that matches re"{pattern}"', test.span, hint)


def grouped(keys: Iterable[Key]) -> dict[Key, list[int]]:
    """The places of each key."""
    rows: dict[Key, list[int]] = {}
    for row, key in enumerate(keys):
        rows.setdefault(key, []).append(row)
    return rows


def split_by(entries: Entries, names: Sequence[str], key_of: Callable[[dict[str, str]], Key]) -> dict[Key, Entries]:
    """`key_of` is asked once for each combination of those attributes' values."""
    columns = [entries.attributes[name] for name in names]
    key = cache(lambda values: key_of(dict(zip(names, values, strict=True))))
    rows = grouped(map(key, zip(*columns, strict=True))) if columns else {key(()): range(len(entries.uppers))}
    return {found: entries.taking(taken) for found, taken in rows.items()}


def by_tests(entries: Entries, tests: Collection[AttributeTest]) -> dict[frozenset[AttributeTest], Entries]:
    """The entries by the tests that they pass."""
    own = [test for test in tests if test.attribute in entries.attributes]
    names = sorted({test.attribute for test in own})
    return split_by(entries, names, lambda values: frozenset(t for t in own if t.passes(values[t.attribute])))
