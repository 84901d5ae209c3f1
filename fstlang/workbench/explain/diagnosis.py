"""Why a word, an analysis or a pair is rejected: the derivation with the least wrong with it, and its faults.

This is model-based diagnosis (Reiter 1987): sets of constraints are relaxed, the likeliest first, until none can give a
nearer fault. The input must be one that lookup rejects. Each of `_SEARCHES` builds at most `BUDGET` states and arcs.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from functools import cache, cached_property
from itertools import islice
from typing import NamedTuple

from fstlang.base.limits import LimitError
from fstlang.base.symbols import Flag, is_tag
from fstlang.fst.algebra.capitals import CAPITALS
from fstlang.fst.table import ArcTable, Side, opposite
from fstlang.text.analysis import TagSet
from fstlang.workbench.explain import faults
from fstlang.workbench.explain.attributes import Suppositions, of_analysis
from fstlang.workbench.explain.derivation import Tracer
from fstlang.workbench.explain.explanation import DerivationStep
from fstlang.workbench.explain.near_rows import near_entries, near_rows, pruned
from fstlang.workbench.explain.neighbours import as_misspelling, nearest_words
from fstlang.workbench.explain.relaxation import Relaxation, SearchMode, Violable
from fstlang.workbench.explain.traces import Trace
from fstlang.workbench.paths import SymbolPath, between, passing_paths, paths_of, text_of
from fstlang.workbench.structure import Component, GrammarStructure

# The states and arcs that one search may build, some seconds' work. One for a rule has a cheaper way to fall back on.
BUDGET, BUDGET_FOR_RULES = 15_000_000, 2_000_000
MOST_FAULTS = 3
MOST_ALIGNMENTS = 300
MOST_CANDIDATES = 40
MOST_TRACED = 4
MOST_OUTCOMES = 12
MOST_CLASSES = 12  # the parts of tables in which an unknown stem is tried
UNLIKENESS = 6  # the further distance of a rule's fault if what comes out is nothing like the input

NEAR_ENOUGH = faults.RULE + 1.5
SEVERAL = faults.STEM + faults.FURTHER_FAULT

# The searches in order. Each is made only if all that has been found is further off than its distance.
_SEARCHES: list[tuple[float, tuple[Violable, ...]]] = [
    (0, ()),
    (faults.FLAG, ("flags",)),
    (faults.RULE, ("rules",)),
    (NEAR_ENOUGH, ("pieces",)),
    (NEAR_ENOUGH, ("pieces", "flags")),
    (NEAR_ENOUGH, ("pieces", "rules")),
    (faults.ORDER, ("pieces", "order")),
    (faults.STEM - 3, ("pieces", "stems")),
    (SEVERAL, ("pieces", "flags", "rules")),
    (SEVERAL, ("pieces", "order", "rules")),
    (SEVERAL, ("pieces", "stems", "rules", "flags")),
]


class Cause(NamedTuple):
    distance: float
    cause: str
    steps: list[DerivationStep]


def _unlikeness(first: str, second: str) -> float:
    return 1 - SequenceMatcher(None, first.lower(), second.lower()).ratio()


class Diagnosis:
    def __init__(
        self, structure: GrammarStructure, side: Side, text: str, given: ArcTable, expected: ArcTable | None = None
    ) -> None:
        """`given` accepts the text. With `expected`, the text is an analysis, and that is the word wanted of it."""
        self.structure, self.side, self.given, self.expected = structure, side, given, expected
        self.text, self.rows = text, near_rows(structure.tables, text, side, self._lemmas_nearby())
        self.tracer = self._tracer_for(lambda part: bool(near_entries(part, self.rows)))
        # A rule's fault is shown by what comes out in place of the input, or of what was expected.
        self.wrong_side: Side = "lower" if expected else side
        self.lookup = structure.whole.generator if self.wrong_side == "lower" else structure.whole.parser
        self._too_large: list[frozenset[Violable]] = []
        self._texts = cache(self.lookup.texts)

    @property
    def relaxation(self) -> Relaxation:
        return self.tracer.relaxation

    def _lemmas_nearby(self) -> Iterator[str]:
        whole, tags = self.structure.whole, TagSet(self.structure.whole.long_symbols)
        for word in nearest_words(whole.parser, self.given) if self.side == "lower" else ():
            yield from (tags.analysis(analysis).lemma for analysis in whole.parser.texts(word, MOST_TRACED))

    def _tracer_for(self, is_wanted: Callable[[Component], bool]) -> Tracer:
        root = self.structure.root
        return Tracer(Relaxation(pruned(root, is_wanted) if self.rows else root, self.given.alphabet), root)

    @cached_property
    def _tracers(self) -> tuple[Tracer, Tracer]:
        """Through the rows near the input; and for a stem that is not listed, through the commonest classes too."""
        if not self.rows:
            return self.tracer, self.tracer
        parts = [part for part in self.structure.root.walk() if part.source]
        commonest = sorted(parts, key=lambda part: -part.stem_count)[:MOST_CLASSES]
        return self.tracer, self._tracer_for(commonest.__contains__)

    def _in_a_row(self) -> Cause | None:
        whole, found = self.structure.whole, None
        if any(self.rows.values()):
            upper, lower = (self.given, self.expected) if self.side == "upper" else (None, self.given)
            found = Suppositions(whole, self.structure.root, self.rows).cause(upper, lower, self.side)
        if self.side == "upper" and not whole.generator.texts(self.text, 1):
            lack = of_analysis(self.rows, self.text, TagSet(filter(is_tag, whole.long_symbols)))
            found = lack if lack and not (found and found.distance < lack.distance) else found
        if not found:
            return None
        true = next(passing_paths(between(whole.generator.acceptor(found.analysis), whole.table, None), "upper"), None)
        trace = true and self.tracer.trace(true.upper, true.lower, SearchMode("upper"))
        return Cause(found.distance, found.text, trace.steps if trace else [])

    def finding(self) -> Cause | None:
        best = self._in_a_row()
        idle, tried = self._absent_constraints(), set()
        for floor, violable in _SEARCHES:
            if best and best.distance <= floor:
                break
            if (mode := SearchMode(self.side, frozenset(["filters", *violable])).without(*idle)) in tried:
                continue
            tried.add(mode)
            self.tracer = self._tracers["stems" in mode.violable]
            with suppress(LimitError):  # a relaxed grammar may be far larger than the true one
                for found in self._findings(mode):
                    best = found if not best or found.distance < best.distance else best
        return best

    def _absent_constraints(self) -> list[Violable]:
        """Those that would change nothing in this grammar."""
        parts = self.structure.root.walk()
        flags = filter(None, map(Flag.parse, self.structure.symbols))
        pieces = [child for part in parts if part.kind == "network" and not part.is_choice for child in part.children]
        is_of_use: dict[Violable, bool] = {
            "flags": any(flag.symbol != CAPITALS or self.expected for flag in flags),
            "pieces": any(inner.is_relaxable and inner.kind != "network" for piece in pieces for inner in piece.walk()),
        }
        return [constraint for constraint in is_of_use if not is_of_use[constraint]]

    def _relation(self, mode: SearchMode) -> ArcTable | None:
        """None if it is too large, as it is sure to be if a stricter one was."""
        if not any(violable <= mode.violable for violable in self._too_large):
            self.relaxation.budget = BUDGET_FOR_RULES if "rules" in mode.violable else BUDGET
            self.relaxation.is_tracing = False
            with suppress(LimitError):
                return self.relaxation.relation(self.structure.root, self.side, self.given, mode)
        self._too_large.append(mode.violable)
        return None

    def _candidates(self, mode: SearchMode) -> Iterator[SymbolPath]:
        if (table := self._relation(mode)) is None:
            if self.expected or mode.without("pieces").violable != {"filters", "rules"}:
                return iter(())
            # One rule seldom changes much, so the input is taken for a misspelling of the words nearest to it.
            table = as_misspelling(self.structure.whole.table, self.side, self.given)
        table = between(None, table, self.expected)
        return paths_of(table) if "flags" in mode.violable else passing_paths(table, self.side)

    def _findings(self, mode: SearchMode) -> Iterator[Cause]:
        paths = self._candidates(mode)
        distinct: dict[tuple[str, str], SymbolPath] = {}
        for path in islice(paths, MOST_ALIGNMENTS):
            distinct.setdefault((text_of(path.upper), text_of(path.lower)), path)
            if len(distinct) == (MOST_CANDIDATES if "rules" in mode.violable else MOST_TRACED):
                break
        candidates = list(distinct.values())
        if "rules" in mode.violable:
            candidates.sort(key=lambda path: (path.weight // 10, self._least_unlikeness(path)))
        for path in candidates[:MOST_TRACED]:
            self.relaxation.budget, self.relaxation.is_tracing = BUDGET, True
            trace = self.tracer.trace(path.upper, path.lower, mode)
            if trace and 0 < sum(fault.mends for fault in trace.faults) <= MOST_FAULTS:
                is_of_cell = any(fault.is_of_cell for fault in trace.faults)
                if not (found := self._by_its_cell(path, trace) if is_of_cell else self._finding(path, trace)):
                    continue
                yield found
                if len(trace.faults) == 1 and ("stems" in mode.violable or found.distance <= NEAR_ENOUGH):
                    return

    def _outcomes(self, source: str, wanted: str) -> list[str]:
        """What the unrelaxed grammar gives, the nearest to what is wanted first."""
        return sorted(self._texts(source, MOST_OUTCOMES), key=lambda outcome: _unlikeness(outcome, wanted))

    def _ends(self, path: SymbolPath) -> tuple[str, str]:
        return text_of(path.form(opposite(self.wrong_side))), text_of(path.form(self.wrong_side))

    def _least_unlikeness(self, path: SymbolPath) -> float:
        source, wanted = self._ends(path)
        return next((_unlikeness(outcome, wanted) for outcome in self._outcomes(source, wanted)), 0)

    def _finding(self, path: SymbolPath, trace: Trace) -> Cause:
        distance = faults.distance_of(trace.faults)
        if len(trace.faults) == 1 and (around := trace.faults[0].around_outcome):
            source, wanted = self._ends(path)
            for outcome, true in self._true_derivations(path):
                if [step[:4] for step in true.entries] == [step[:4] for step in trace.entries]:
                    cause = f"{around[0]}{source} comes out as {outcome}{around[1]}"
                    unlikeness = _unlikeness(outcome, wanted) if distance >= faults.RULE - 0.5 else 0
                    return Cause(distance + UNLIKENESS * unlikeness, cause, true.steps)
            distance += 1
        return Cause(distance, "; and ".join(fault.text for fault in trace.faults), trace.steps)

    def _by_its_cell(self, path: SymbolPath, trace: Trace) -> Cause | None:
        """The ending may be another paradigm's, so the cell that the entry truly has is named."""
        analysis, word = text_of(path.upper), text_of(path.lower)
        held = between(path.upper, self.structure.whole.table, None)
        for true in islice(passing_paths(held, "upper"), MOST_TRACED if len(trace.faults) == 1 else 0):
            steps = (self.tracer.trace(true.upper, true.lower, SearchMode("upper")) or Trace()).steps
            if cell := next((s for s in steps if s.kind == "entry" and s.before == trace.entries[-1].before), None):
                form = text_of(true.lower)
                text = f"{analysis} comes out as {form}, by the cell {text_of(cell.before)} ({cell.name}, {cell.place})"
                return Cause(faults.ORDER + _unlikeness(form, word), text, steps)
        return None

    def _true_derivations(self, path: SymbolPath) -> Iterator[tuple[str, Trace]]:
        whole, reads = self.structure.whole, self.lookup.reads
        for outcome in self._outcomes(*self._ends(path))[:MOST_TRACED]:
            if reads == "upper":
                held = between(path.upper, whole.table, whole.parser.acceptor(outcome))
            else:
                held = between(whole.generator.acceptor(outcome), whole.table, path.lower)
            true = next(passing_paths(held, reads), None)
            if true and (trace := self.tracer.trace(true.upper, true.lower, SearchMode(reads))):
                yield outcome, trace
