"""Tests that other projects keep in files: UniMorph tables and GiellaLT's YAML."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from pathlib import PurePath
from typing import Any

from fstlang.base.diagnostics import FstlangError, Report, Source, Span
from fstlang.base.symbols import nfc
from fstlang.io.sheets import TAB, SheetDialect
from fstlang.io.tables import Schema, read_table
from fstlang.language.syntax import Assertion

_BUNDLES = SheetDialect(usual_in_cells=";")
UNIMORPH = Schema(
    {"lemma": "lemma", "form": "(?:inflected |word )?form", "features": "features?|tags?|msd"},
    header="lemma, form, features",
    hint="write lemma, form and features, with tabs between",
    dialect=_BUNDLES,
)
TAG_MAP = Schema(
    {"features": "features?|bundle|unimorph", "tags": "tags?"},
    header="features, tags",
    hint="write: V;PST, a tab, +V+PAST",
    dialect=_BUNDLES,
)


def read_tag_map(source: Source) -> dict[str, list[str]]:
    """Rows of a feature, or a whole bundle, and the tags that it stands for; several rows give alternatives."""
    table, report = read_table(source, TAG_MAP), Report()
    first, second = table.positions("features", "tags") if table.headings else (0, 1)
    table.refuse_cells_in(table.beyond_header() if table.headings else range(2, len(table.body.columns)), report)
    features, meanings = (table.column(at if at < len(table.body.columns) else None) for at in (first, second))
    tags: dict[str, list[str]] = {}
    for row, (feature, meaning) in enumerate(zip_longest(features, meanings, fillvalue="")):
        # A tag among the features shows a lost tab, or columns that are the wrong way round.
        if re.search(r"^$|(^| )[+<]|,", feature) or (table.body.separator != TAB and " " in meaning):
            report.error("this row is not a feature and its tags", table.body.place(row), TAG_MAP.hint, "malformed row")
        tags.setdefault(feature, []).append(meaning)
    report.raise_errors()
    return tags


def _unimorph_rows(source: Source) -> Iterator[tuple[Span, str, str, str]]:
    table = read_table(source, UNIMORPH).without_title()
    body, width = table.body, len(table.body.columns)
    positions = table.positions("lemma", "form", "features") if table.headings else [0, 1, 2]
    if body.separator == ";":  # a bundle without quotes runs on into the next cells
        positions += table.beyond_header() if table.headings else range(3, width)
    columns = [table.column(at) if at < width else [""] * len(body) for at in positions]
    for row, (lemma, form, *features) in enumerate(zip(*columns, strict=True)):
        if not (lemma and form and features[0]):
            raise FstlangError("this is not a UniMorph row", body.place(row), UNIMORPH.hint)
        yield body.place(row), lemma, form, ";".join(filter(None, features))


def read_unimorph(source: Source, tag_map: Mapping[str, list[str]]) -> Iterator[Assertion]:
    """A feature that the map lacks becomes the tag of its name: `V;PST` is `+V+PST`."""
    for place, lemma, form, bundle in _unimorph_rows(source):
        endings = tag_map.get(bundle) or [
            "".join(tag_map.get(feature, [f"+{feature}"])[0] for feature in bundle.split(";"))
        ]
        yield Assertion(place, "<->", tuple(lemma + ending for ending in endings), (form,))


def read_giella_yaml(source: Source) -> Iterator[Assertion]:
    """Under `Tests`, each analysis has just the forms listed. A `~` on one side denies the pair.

    GiellaLT runs a file named .ana.yaml on the analyser alone, so there an analysis may have other forms too.
    """
    import yaml

    only_analyses = ".ana" in PurePath(source.name.lower()).suffixes

    def place(node: Any) -> Span:
        return source.span(node.start_mark.index, node.end_mark.index)

    def entries(node: Any) -> list[tuple[Any, Any]]:
        if not isinstance(node, yaml.MappingNode) or not all(isinstance(key, yaml.ScalarNode) for key, _ in node.value):
            raise FstlangError(
                "expected names, each with a colon", place(node), "write Tests:, a title, then analysis: form"
            )
        return list(node.value)

    try:
        # Composing builds no objects, and keeps a form such as `on` or `1` as text.
        root = yaml.compose(re.sub(r"(?m)^\t+", lambda tabs: " " * len(tabs[0]), source.text), yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        at = mark.index if (mark := getattr(error, "problem_mark", None)) else 0
        cause = getattr(error, "problem", None) or "it cannot be read"
        raise FstlangError(
            f"this is not YAML: {cause}", source.span(at, at + 1), "check the indentation and the quotes"
        ) from None
    for section in (value for key, value in (entries(root) if root else []) if key.value == "Tests"):
        for analysis, listed in (test for _, tests in entries(section) for test in entries(tests)):
            nodes = listed.value if isinstance(listed, yaml.SequenceNode) else [listed]
            if not all(isinstance(node, yaml.ScalarNode) for node in nodes):
                raise FstlangError("expected a form or a list of forms", place(listed), "write [form, other]")
            forms = [nfc(node.value) for node in nodes if node.value]
            yield from _assertions(
                source.line_span(place(analysis).line_index), nfc(analysis.value), forms, only_analyses
            )


def _assertions(span: Span, analysis: str, forms: list[str], only_analyses: bool) -> Iterator[Assertion]:
    upper, is_denied = (analysis.removeprefix("~"),), analysis.startswith("~")
    wanted = tuple(form.removeprefix("~") for form in forms if form.startswith("~") == is_denied)
    if only_analyses:
        yield from (Assertion(span, "<->", upper, (form,)) for form in wanted)
    elif wanted or not forms:
        yield Assertion(span, "->", upper, wanted)
    denied = (form.removeprefix("~") for form in forms if form.startswith("~") != is_denied)
    yield from (Assertion(span, "-/>", upper, (form,)) for form in denied)
