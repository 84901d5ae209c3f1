"""The half of the language server that compiles. It runs in a process of its own, and answers with plain values."""

from __future__ import annotations

import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from textwrap import wrap
from typing import NamedTuple

from fstlang.apps.lsp.project import Stages
from fstlang.base.diagnostics import Diagnostic, FstlangError, Span, printable
from fstlang.base.model import Model
from fstlang.base.settings import CompileSettings
from fstlang.fst.algebra.cascade import Cascade
from fstlang.fst.algebra.paths import Pair
from fstlang.fst.transducer import Transducer
from fstlang.language import syntax
from fstlang.language.build import Build
from fstlang.language.lexer import RULE
from fstlang.language.syntax import Definition, Node
from fstlang.loading.session import Session
from fstlang.models.checking import check
from fstlang.models.display import sample_lines, sizes
from fstlang.models.explaining import explain
from fstlang.models.kind import Kind
from fstlang.models.registry import kind_of
from fstlang.models.testing import run_tests
from fstlang.workbench.explain.explanation import DerivationStep
from fstlang.workbench.paradigms import paradigm_of
from fstlang.workbench.samples import SHOWN, pair_lines
from fstlang.workbench.uses import WordSampler

BUNDLE = "bundle"  # a kind of `HoverTarget`, whose name is its text
MOST_SEGMENTS_SHOWN = 100
MOST_GRAMMARS_KEPT = 6
MOST_FORMS = 100
SAMPLES_FOR_RULES = 400
SECONDS_FOR_A_RULE = 1.5


class TextPosition(NamedTuple):
    line: int  # from 0
    column: int  # in code points of the line as the compiler read it, which is composed


class EditorDiagnostic(NamedTuple):
    path: Path | None
    start: TextPosition
    end: TextPosition
    message: str
    severity: str
    kind: str


class HoverTarget(NamedTuple):
    """What the cursor is on: a declaration, or with no name a line inside one."""

    path: Path
    kind: str
    name: str
    lines: range


class HoverSection(NamedTuple):
    title: str
    lines: list[str]


@dataclass
class _CompiledGrammar:
    build: Build
    is_current: bool = True
    steps: dict[Pair, list[DerivationStep]] = field(default_factory=dict)

    @cached_property
    def samples(self) -> list[Pair]:
        """The pairs of the tests come first, since they were chosen to show the rules at work."""
        chosen = self.build.chosen
        if not isinstance(self.build.compiler.model(chosen), Transducer):
            return []
        blocks = (block for module in self.build.module.with_imports() for block in module.tests)
        lines = (line for block in blocks if block.subject.target is chosen for line in block.assertions)
        tested = [Pair(line.uppers[0], line.lowers[0], 0) for line in lines if line.uppers]
        return [*tested, *self.words.through([chosen], count=SAMPLES_FOR_RULES)]

    @cached_property
    def words(self) -> WordSampler:
        return WordSampler(self.build)


class EditorBackend:
    def __init__(self, settings: CompileSettings) -> None:
        self.settings = settings
        self.sessions: dict[Stages, Session] = {}
        self.compiled: dict[Stages, _CompiledGrammar] = {}

    def compile(self, grammar: Stages, texts: dict[Path, str]) -> tuple[list[EditorDiagnostic], set[Path]]:
        """What the compiler says, and which files it read or looked for."""
        session = self.sessions.pop(grammar) if grammar in self.sessions else Session(self.settings)
        self.sessions[grammar] = session  # the last used goes last
        for unused in list(self.sessions)[:-MOST_GRAMMARS_KEPT]:
            del self.sessions[unused]
            self.compiled.pop(unused, None)
        session.overlay = texts
        if grammar in self.compiled:
            self.compiled[grammar].is_current = False
        try:
            build = session.build_files(grammar)
        except FstlangError as error:
            # A file of tags or functions alone is meant to be imported.
            found = [d for d in error.diagnostics if d.message != "this file defines nothing to use"]
        else:
            self.compiled[grammar] = _CompiledGrammar(build)
            found = build.warnings
        return _findings(found), {_resolved(name) for name in session.files.seen}

    def review(self, grammar: Stages, edited: set[Path]) -> list[EditorDiagnostic] | None:
        """The slower part: definitions that the whole does not use, tests, and `check`. None after errors."""
        if not ((compiled := self.compiled.get(grammar)) and compiled.is_current):
            return None
        build, found = compiled.build, []
        try:
            for module in build.module.with_imports():
                if module.is_native and _resolved(module.source.name) in edited:
                    for definition in module.definitions:
                        build.compiler.build(definition)
            build.compiler.report.raise_errors()
            found += [outcome.failure for outcome in run_tests(build, imported_too=True) if outcome.failure]
            found += check(build)
        except FstlangError as error:
            found += error.diagnostics
        return _findings([*build.warnings, *found])

    def describe(self, grammar: Stages, target: HoverTarget) -> list[HoverSection]:
        if not (compiled := self.compiled.get(grammar)):
            return []
        if target.kind == BUNDLE:
            return _segments(compiled.build, target)
        try:
            if not compiled.is_current:  # lines have moved since, but names hold
                own = _own_samples(compiled.build, target)
                return [HoverSection(f"{section.title} (when it last compiled)", section.lines) for section in own]
            if target.kind == "test":
                return _explanation(compiled.build, target)
            sections = [*_own_samples(compiled.build, target), *_whole_words(compiled, target)]
            may_be_rule = target.kind in (RULE, "rules", "twolevel", "define")
            return sections or (_changes(compiled, target) if may_be_rule else [])
        except FstlangError as error:
            return [HoverSection(error.diagnostics[0].message, [])]


@cache
def _resolved(name: str) -> Path:
    return Path(name).resolve()


def _is_in(node: Node, target: HoverTarget) -> bool:
    return _resolved(node.span.source.name) == target.path


def _segments(build: Build, target: HoverTarget) -> list[HoverSection]:
    """What a bundle stands for, or what its change does, under all the settings of its rule's variables."""
    definitions = (d for module in build.module.with_imports() for d in module.definitions if _is_in(d, target))
    nodes = (node for definition in definitions for node in definition.nodes if isinstance(node, syntax.Listed))
    own = [node for node in nodes if node.span.line_index in target.lines and target.name in node.span.text]
    pairs = (pair for node in own if node.lowers for pair in zip(node.uppers, node.lowers, strict=True))
    found = {
        "Its segments": [segment for node in own if not node.lowers for segment in node.uppers],
        "What it changes": [f"{old}→{new}" for old, new in pairs if old != new],
    }
    sections = []
    for title, items in ((title, list(dict.fromkeys(items))) for title, items in found.items() if items):
        more = [f"and {len(items) - MOST_SEGMENTS_SHOWN:,} more"] if len(items) > MOST_SEGMENTS_SHOWN else []
        sections.append(HoverSection(title, [*wrap(" ".join(items[:MOST_SEGMENTS_SHOWN])), *more]))
    return sections


def _own_samples(build: Build, target: HoverTarget) -> list[HoverSection]:
    known = (definition for module in build.module.with_imports() for definition in module.scope.values())
    for definition in known:
        if (
            target.kind != RULE
            and definition.name == target.name
            and _is_in(definition, target)
            and definition.is_model
        ):
            if not build.compiler.build(definition):
                break
            if _is_rules(model := build.compiler.model(definition)) and definition is not build.chosen:
                break
            return [HoverSection(sizes(model), _model_word(build, definition) or sample_lines(model))]
    return []


def _model_word(build: Build, paradigm: Definition) -> list[str]:
    """The table of a paradigm's first entry, as the whole grammar spells it."""
    lemmas = (lemma for entries in paradigm.inflects.entries for lemma in entries.uppers) if paradigm.inflects else ()
    whole = build.compiler.model(build.chosen)
    if not (isinstance(whole, Transducer) and (lemma := next(iter(lemmas), None))):
        return []
    found = paradigm_of(whole, lemma, MOST_FORMS)
    return list(map(printable, str(found).split("\n"))) if found.forms else []


def _is_rules(model: Model) -> bool:
    """Rules let nearly every string through, so their samples say nothing; and their product may be huge."""
    if not isinstance(model, Transducer):
        return False
    relation = model.relation
    return relation.is_all_rules if isinstance(relation, Cascade) else relation.is_open and not relation.is_acceptor


def _whole_words(compiled: _CompiledGrammar, target: HoverTarget) -> list[HoverSection]:
    nodes = [node for node in compiled.words.uses if _is_in(node, target)]
    lexicons = [node for node in nodes if isinstance(node, syntax.Entries) and node.uppers]
    parts: list[Node]
    entry = None
    if not target.name:
        if not (lexicon := next((node for node in lexicons if target.lines[0] in node.lines), None)):
            return []
        parts, entry = [lexicon], list(lexicon.lines).index(target.lines[0])
    elif target.kind == "LEXICON":
        parts = [node for node in lexicons if node.lines[0] in target.lines]
    else:
        parts = [node for node in nodes if isinstance(node, Definition) and node.name == target.name]
    if compiled.build.chosen in parts or not (pairs := compiled.words.through(parts, entry)):
        return []
    return [HoverSection("Words that use it", pair_lines(pairs))]


def _explanation(build: Build, target: HoverTarget) -> list[HoverSection]:
    blocks = (block for module in build.module.with_imports() for block in module.tests if _is_in(block, target))
    for block in blocks:
        for line in block.assertions:
            subject = block.subject.target
            if (
                line.span.line_index in target.lines
                and isinstance(subject, Definition)
                and build.compiler.build(subject)
            ):
                model = build.compiler.model(subject)
                if not (isinstance(model, Transducer) or kind_of(model).offers(Kind.explain)):
                    return []
                is_pair = line.uppers and isinstance(model, Transducer)
                text, expected = (*line.uppers, *line.lowers)[0], line.lowers[0] if is_pair else None
                return [HoverSection("", str(explain(build, text, expected, definition=subject)).splitlines())]
    return []


def _likely_changed(compiled: _CompiledGrammar, target: HoverTarget) -> list[Pair]:
    """A twolc rule is about certain pairs, so its words come from the lexicons that hold their lexical symbols."""
    modules = compiled.build.module.with_imports()
    bodies = (d.body for module in modules for d in module.definitions if _is_in(d, target))
    rules = (rule for body in bodies if isinstance(body, syntax.TwolcRules) for rule in body.rules)
    centres = (rule.centre for rule in rules if rule.span.line_index in target.lines)
    pairs = [pair for centre in centres if isinstance(centre, syntax.PairSet) for pair in centre.pairs]
    parts: list[Node] = [
        node
        for node in compiled.words.uses
        if isinstance(node, syntax.Entries) and any(above in "".join(node.lowers or node.uppers) for above, _ in pairs)
    ]
    words = compiled.words.through(parts, count=SAMPLES_FOR_RULES)
    return [word for word in words if any(below in word.lower for _, below in pairs)]


def _changes(compiled: _CompiledGrammar, target: HoverTarget) -> list[HoverSection]:
    """Words that a rule changes, sought among samples for as long as a reader will wait."""
    deadline = time.process_time() + SECONDS_FOR_A_RULE
    lines: dict[str, None] = {}
    for pair in _likely_changed(compiled, target) or compiled.samples:
        if len(lines) >= SHOWN or (pair not in compiled.steps and time.process_time() > deadline):
            break
        if pair not in compiled.steps:
            derivations = explain(compiled.build, pair.upper, pair.lower).derivations
            compiled.steps[pair] = derivations[0].steps if derivations else []
        for step in compiled.steps[pair]:
            file, _, line = step.place.rpartition(":")
            if (
                step.kind == "rule"
                and line.isdigit()
                and int(line) - 1 in target.lines
                and _resolved(file) == target.path
            ):
                lines[printable(f"{step.shown(str, '[{}]'.format)}   in {pair.lower}")] = None
    return [HoverSection("Some words that it changes", list(lines))] if lines else []


def _findings(diagnostics: Iterable[Diagnostic]) -> list[EditorDiagnostic]:
    findings = []
    for found in diagnostics:
        message = f"{found.message}\nhint: {found.hint}" if found.hint else found.message
        start = end = TextPosition(0, 0)
        if isinstance(place := found.place, Span):
            last = place.source.span(place.end, place.end)
            start, end = (TextPosition(span.line_index, span.column - 1) for span in (place, last))
        name = place.source.name if isinstance(place, Span) else place
        findings.append(
            EditorDiagnostic(_resolved(name) if name else None, start, end, message, found.severity, found.kind)
        )
    return list(dict.fromkeys(findings))
