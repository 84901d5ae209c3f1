"""Lexicons that nothing reaches, entries that are listed twice, and stems that an operation drops."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice

from fstlang.base.diagnostics import Diagnostic
from fstlang.fst.algebra.aligned import aligned_difference
from fstlang.fst.algebra.boolean import strings_of
from fstlang.fst.algebra.rational import optional
from fstlang.fst.algebra.substrings import right_quotient
from fstlang.fst.explore import reachable
from fstlang.language import syntax
from fstlang.language.build import Build
from fstlang.language.morphology.partition import carriers
from fstlang.language.syntax import Definition
from fstlang.workbench.paths import paths_of, text_of
from fstlang.workbench.provenance import Provenance


def needed_by(definitions: Sequence[Definition]) -> list[Definition]:
    return reachable(definitions, lambda definition: definition.needs)


def _nodes_of(definitions: Iterable[Definition]) -> Iterator[syntax.Node]:
    return (node for definition in definitions for node in definition.nodes)


def unused(build: Build) -> Iterator[Diagnostic]:
    """A definition with a test block of its own is taken to be wanted for itself."""
    module = build.module
    tested = [test.subject.target for test in module.tests if isinstance(test.subject.target, Definition)]
    needed = needed_by([build.chosen, *tested])
    used_by_others = {
        used for definition in module.definitions for used in (*definition.needs, *definition.mentions)
    }.union(needed)
    for definition in module.definitions if build.chosen is module.default else ():
        is_part = definition.kind in (
            "lexicon",
            "morphotactics",
            "rules",
            "twolevel",
            "paradigm",
            syntax.PARENT_PARADIGM,
        )
        if is_part and module.is_native and definition not in used_by_others:
            use = f"use it in {build.chosen.name}" if definition.is_model else "name it after `like`"
            hint = f"{use}, or remove it"
            yield Diagnostic(f"nothing uses {definition.name}", definition.span, hint, kind="unreachable")
    for node in (node for node in _nodes_of(needed) if isinstance(node, syntax.Network)):
        reached = reached_from(node.start, ((link.source, link.destination) for link in node.links))
        for state, link in {link.source: link for link in reversed(node.links) if link.source not in reached}.items():
            place, hint = node.places.get(state, link.span), "continue to it from somewhere, or remove it"
            yield Diagnostic(f"{state} cannot be reached from {node.start}", place, hint, kind="unreachable")
    for part in module.with_imports():
        for name, span in part.unused.items():
            yield Diagnostic(f"no word uses {name}", span, "use it, or remove it", kind="unreachable")


def forgotten_last_line(build: Build) -> Iterator[Diagnostic]:
    chosen = build.chosen
    needed = needed_by([chosen])
    has_words = any(other.kind == "lexicon" for other in build.module.definitions if other not in needed)
    if has_words and chosen is build.module.default and chosen.kind in ("rules", "twolevel"):
        hint = f"the last definition is the default; end the file with: define Main = Words @ {chosen.name}"
        yield Diagnostic(f"the default is {chosen.name}, which uses no lexicon", chosen.span, hint, kind="unreachable")


def dropped_stems(build: Build) -> Iterator[Diagnostic]:
    """Stems with no place for an infix, and roots that fit no pattern."""
    table = build.compiler.evaluator.table
    for node in _nodes_of(definition for definition in needed_by([build.chosen]) if not definition.parameters):
        if isinstance(node, syntax.Operation) and (hint := node.operator.drops_because) and not _is_guessed(node):
            kept = strings_of(table(node), "upper")
            if node.operator.role == "weave":
                kept = right_quotient(kept, optional(strings_of(table(node.operands[1]), "upper")))
            lost = aligned_difference(strings_of(table(node.operands[0]), "upper"), kept)
            if dropped := [path.upper for path in islice(paths_of(lost), 5)]:
                message = f"{', '.join(map(text_of, dropped))} yields no word here"
                yield Diagnostic(message, node.span, hint, kind="entry without words")


def _is_guessed(node: syntax.Node) -> bool:
    return any(isinstance(part, syntax.AnyLetters) for part in reachable([node], carriers))


def duplicates(build: Build, provenance: Provenance) -> Iterator[Diagnostic]:
    """In the lexicons as they are written. Entries that differ in an attribute are two."""
    written = (definition for definition in needed_by([build.chosen]) if definition.kind not in ("cells", "guess"))
    parts = (node for node in _nodes_of(written) if isinstance(node, syntax.Entries))
    for node in dict.fromkeys(lexicon.body if (lexicon := provenance.lexicon_of(part)) else part for part in parts):
        if not isinstance(node, syntax.Entries) or len(set(node.uppers)) == len(node.uppers):
            continue
        first: dict[tuple[str, ...], int] = {}
        for at, pair in enumerate(zip(node.uppers, node.lowers or node.uppers, *node.attributes.values(), strict=True)):
            if first.setdefault(pair, at) == at:
                continue
            earlier, place = node.place_of(first[pair]), node.place_of(at)
            # In lexd, entries that are spelt alike may differ in their tags or in other columns.
            is_lexd = place.source.name.lower().endswith(".lexd")
            if earlier != place and not (is_lexd and _code(earlier.text) != _code(place.text)):
                hint = f"the first is at {earlier}"
                yield Diagnostic("this entry is listed twice", place, hint, kind="duplicate entry")


def _code(line: str) -> list[str]:
    return re.sub(r"(?<!\\)#.*", "", line).split()


def reached_from(start: Hashable, edges: Iterable[tuple[Hashable, Hashable]]) -> set[Hashable]:
    targets: dict[Hashable, list[Hashable]] = {}
    for source, target in edges:
        targets.setdefault(source, []).append(target)
    return set(reachable([start], lambda source: targets.get(source, ())))
