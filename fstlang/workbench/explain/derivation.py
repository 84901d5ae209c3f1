"""Following one pair through the parts of a grammar: the entries used, each change that a rule made, and each fault.

The faults are found in the true parts, whatever led to the pair. So the grammar would hold the pair if just those
were mended, and holds it as it is if there are none.

A cascade is traced by a forward pass and a backtrace, as in Viterbi (1967), with a few compositions for each stage.
Seeking a stage at fault repeats that for each, which is quadratic in the stages.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import filterfalse, islice

from fstlang.base.symbols import RESERVED, is_reserved, nfd
from fstlang.fst.algebra.optimization import trim
from fstlang.fst.algebra.plain_flags import with_live_flags
from fstlang.fst.algebra.rational import without_weights
from fstlang.fst.atoms import string
from fstlang.fst.lookup.spellings import free_text_states
from fstlang.fst.rules.twolevel.constraints import TwoLevelRules
from fstlang.fst.splits import Digraphs, all_splits
from fstlang.fst.table import SIDES, ArcTable, Side, opposite
from fstlang.workbench.explain import faults
from fstlang.workbench.explain.explanation import DerivationStep
from fstlang.workbench.explain.faults import PlacedFlag
from fstlang.workbench.explain.pair_rules import steps_of_pairs
from fstlang.workbench.explain.relaxation import Relaxation, SearchMode, mode_of_stage
from fstlang.workbench.explain.traces import (
    MOST_PATHS,
    Query,
    Trace,
    best_path,
    distance_in,
    entry_step,
    in_one_step,
    rank,
    with_features_apart,
)
from fstlang.workbench.paths import (
    Form,
    SymbolPath,
    between,
    on_side,
    passing_paths,
    paths_of,
    side_of,
    spelt,
    text_of,
    unreserved,
    with_gaps,
)
from fstlang.workbench.structure import Component

MOST_SUSPECTS = 4
MOST_RIVALS = 3


def _results(stage: Component, form: Form, reads: Side) -> list[Form]:
    if isinstance(stage.machine, TwoLevelRules):
        paths = paths_of(stage.machine.apply(string(form)))
    else:
        paths = passing_paths(between(unreserved(form), stage.table, None), reads)
    return list(dict.fromkeys(path.lower for path in islice(paths, MOST_PATHS)))


def _as_compared(form: Form, operand: Component, digraphs: Sequence[str]) -> ArcTable:
    """The form under every split into digraphs, if the operand is a finite list, which is compared by its text."""
    return all_splits(string(form), digraphs) if digraphs and not free_text_states(operand.table) else string(form)


def _lists(lexicon: Component, entry: SymbolPath, reads: Side) -> bool:
    """Whether it has the entry's texts and flags after all, split in another way."""
    letters = Digraphs([*lexicon.alphabet, *entry.upper, *entry.lower]).letters
    upper, lower = (all_splits(string(entry.form(side)), letters) for side in SIDES)
    paths = islice(paths_of(between(upper, lexicon.table, lower)), MOST_PATHS)
    return any(path.flags(reads) == entry.flags(reads) for path in paths)


class Tracer:
    def __init__(self, relaxation: Relaxation, whole: Component | None = None) -> None:
        """`whole` is the grammar, if the relaxation is of a part of it."""
        self.relaxation, self.whole = relaxation, whole or relaxation.root

    def trace(self, upper: Form, lower: Form, mode: SearchMode) -> Trace | None:
        trace = self._through(self.relaxation.root, Query(upper, lower, mode))
        return trace and trace.settled()

    def _through(self, part: Component, query: Query) -> Trace | None:
        """A part that holds the pair, but whose inside cannot be followed, is shown as a single step."""
        if part.kind == "twolevel":
            steps = steps_of_pairs(part, query.upper, query.lower)
            trace = None if steps is None else Trace(steps)
        else:
            trace = _METHODS[part.kind](self, part, query) if part.kind in _METHODS else None
            trace = trace or self._as_a_whole(part, query)
        may_err = part.kind in ("rule", "twolevel") and "rules" in query.mode.violable
        return trace or (self._erring(part, query) if may_err else None)

    def _as_a_whole(self, part: Component, query: Query) -> Trace | None:
        table = between(query.upper, part.table, query.lower)
        path = best_path(without_weights(table) if query.mode.violable else table, query)
        return path and in_one_step(part, path, query.mode.reads)

    def _holds(self, part: Component, query: Query, digraphs: Sequence[str] = ()) -> bool:
        upper, lower = (_as_compared(form, part, digraphs) for form in (query.upper, query.lower))
        return next(passing_paths(between(upper, part.table, lower), query.mode.reads), None) is not None

    # Rules and cascades

    def _erring(self, stage: Component, query: Query) -> Trace:
        before, after = unreserved(query.upper), query.lower
        fault = faults.wrong_result(stage, query.upper, after, _results(stage, query.upper, query.mode.reads))
        step = DerivationStep("rule", f"(not by {stage.name})", stage.place, before, after)
        return Trace([step] if before != after else [], [fault])

    def _cascade(self, part: Component, query: Query) -> Trace | None:
        relations = self._downwards(part, part.children, string(query.upper), query.mode)
        if trace := self._along(part, relations, query):
            return trace
        traces = (self._along(part, chain, query, at) for at, chain in self._with_an_error(part, relations, query))
        found = islice(filter(None, traces), MOST_SUSPECTS)
        return min(found, key=lambda trace: distance_in(trace, query), default=None)

    def _downwards(
        self, cascade: Component, stages: Sequence[Component], language: ArcTable, mode: SearchMode
    ) -> list[ArcTable]:
        """Each stage's relation on what those before it give. Flags go along, as two-level rules may see them."""
        relations = []
        for stage in stages:
            if isinstance(stage.machine, TwoLevelRules):
                relations.append(trim(stage.machine.apply(language)))
            elif not mode.violable:
                relations.append(between(language, stage.table, None))
            elif stage.kind == "rule":
                relations.append(between(language, without_weights(stage.table), None))
            else:
                plain = side_of(without_weights(language), "lower")
                relations.append(between(language, self.relaxation.stage(cascade, stage, "upper", plain, mode), None))
            is_idle = stage.kind == "rule" and relations[-1].is_acceptor and relations[-1].size <= 2 * language.size
            language = relations[-1] if is_idle else side_of(relations[-1], "lower", with_flags=True)
        return relations

    def _with_an_error(
        self, cascade: Component, relations: list[ArcTable], query: Query
    ) -> Iterator[tuple[int, list[ArcTable]]]:
        """The relations again, for each stage whose erring alone may lead to the lower string."""
        stages, mode, wanted = cascade.children, query.mode, string(query.lower)
        first = next((at for at, stage in enumerate(stages) if cascade.may_be_at_fault(stage)), len(stages))
        for at in reversed(range(first, len(stages))) if "rules" in mode.violable else ():
            given = side_of(relations[at - 1], "lower", with_flags=True) if at else string(query.upper)
            erring = self.relaxation.erring(
                cascade, stages[at], "upper", side_of(without_weights(given), "lower"), mode
            )
            if not (erring := between(given, erring, wanted)).is_empty:
                rest = self._downwards(cascade, stages[at + 1 :], side_of(erring, "lower", with_flags=True), mode)
                yield at, [*relations[:at], erring, *rest]
            if at > first:
                pairs = self.relaxation.stage(cascade, stages[at], "lower", wanted, mode)
                wanted = self.relaxation.beyond(stages[at], "lower", wanted, pairs)

    def _along(self, cascade: Component, relations: list[ArcTable], query: Query, erring: int = -1) -> Trace | None:
        """The forms between the stages are chosen from the last to the first, with no change that is not needed."""
        forms, idle = [query.lower], set()
        for at, relation in reversed(list(enumerate(relations))):
            if forms[1:] and cascade.children[at].kind == "rule" and relation.is_acceptor and at != erring:
                idle.add(at)
                forms.append(forms[-1])
                continue
            reaching = between(None, relation, after := unreserved(forms[-1]))
            if reaching.is_empty:
                return None
            paths = [best_path(table, query) for table in (between(after, reaching, None), reaching)]
            forms.append(min(filter(None, paths), key=lambda path: rank(path, query)).symbols("upper"))
        forms.reverse()
        whole, taken = Trace(), set[str]()
        for at, (stage, before, after) in enumerate(zip(cascade.children, forms, forms[1:], strict=False)):
            if at in idle and not stage.table.has_flags:
                continue
            own = Query(unreserved(before), unreserved(after), mode_of_stage(cascade, stage, query.mode), query.flags)
            own = replace(own, upper=before) if stage.kind == "twolevel" else own
            if cascade.is_filter(stage):
                trace = self._as_a_whole(stage, own)
                trace = trace and replace(trace, steps=[])
            else:
                trace = self._through(stage, own)
                if trace and stage.is_rule and stage is not cascade.core:  # what it only matches is no morpheme
                    is_one_change = trace.entries and not (stage.holds_rules or stage.table.has_flags or trace.faults)
                    trace = (self._as_a_whole(stage, own) if is_one_change else None) or trace
                    trace = replace(trace, steps=[step for step in trace.steps if step.before != step.after])
            if trace is None and not (
                query.mode.violable and (cascade.is_filter(stage) or cascade.may_be_at_fault(stage))
            ):
                return None
            whole += with_features_apart(trace or self._erring(stage, own), stage, taken)
        return whole

    # Morphotactics

    @cached_property
    def _lexicons(self) -> list[Component]:
        return [part for part in self.whole.walk() if part.kind == "entries"]

    def _network(self, part: Component, query: Query) -> Trace | None:
        above, below = nfd(text_of(query.upper)), nfd(text_of(query.lower))
        table, marked = self.relaxation.network(
            part, "upper", string(query.upper), query.mode, lambda upper, lower: upper in above and lower in below
        )
        if not (path := best_path(between(query.upper, table, query.lower), query)):
            return None
        pieces = [(marked[at], piece) for at, piece in path.pieces()]
        largest = max((link.part.stem_count for link, _ in pieces if link.part), default=0)
        whole = Trace()
        morphemes: tuple[list[DerivationStep], list[DerivationStep]] = [], []  # before a jump, and after it
        for (inner, is_whole, is_guessed, follows_jump), piece in pieces:
            if inner is None:
                continue
            trace: Trace | None
            if is_guessed and _lists(inner, piece, query.mode.reads):
                return None
            if is_guessed:
                noun = "stem" if inner.stem_count == largest or not whole.entries else "entry"
                if not (missing := faults.missing_entry(inner, piece, noun, self._lexicons)):
                    return None
                trace = Trace(
                    [DerivationStep("entry", f"(not in {inner.name})", inner.heading, piece.upper, piece.lower)],
                    [missing],
                    [PlacedFlag(flag, inner.name, inner.place) for flag in piece.flags(query.mode.reads)],
                )
            elif inner.kind in ("entries", "guess", "other"):
                trace = in_one_step(inner, piece, query.mode.reads)
                if inner.details.get("is_tail") and (heads := [s for s in whole.entries if s.name == inner.name]):
                    trace = replace(trace, steps=[step._replace(place=heads[-1].place) for step in trace.steps])
            else:
                flags = query.flags if is_whole else piece.flags(query.mode.reads)
                trace = self._through(inner, Query(piece.upper, piece.lower, query.mode, flags))
            if trace is None:
                return None
            whole += trace
            if spelt(piece.upper + piece.lower):
                entries = [step for step in trace.entries if spelt(step.before + step.after)]
                morphemes[follows_jump].extend(entries or [entry_step(inner, piece.upper, piece.lower)])
        if any(link.follows_jump for link, _ in pieces):
            fault = faults.misplaced(*morphemes, query.mode.reads)
            after = next((link.part for link, _ in pieces if link.follows_jump and link.part), None)
            before = next((link.part for link, _ in pieces[::-1] if not link.follows_jump and link.part), None)
            if fault and before and after and "stems" in after.details and "stems" not in before.details:
                fault = fault._replace(is_of_cell=True)
            return fault and whole + Trace([], [fault])
        return whole

    # Operations on one machine

    def _preference(self, part: Component, query: Query) -> Trace | None:
        side: Side = part.details["side"]
        form = query.upper if side == "upper" else query.lower
        traces: list[Trace] = []
        rivals: list[str] = []
        for choice in part.children:
            if trace := self._through(choice, query):
                overridden = [faults.preferred(part, rivals, query.upper, query.lower)] if rivals else []
                traces.append(trace + Trace([], overridden))
            if not rivals:
                given = _as_compared(form, choice, part.details["digraphs"])
                paths = islice(passing_paths(on_side(side, given, choice.table), side), MOST_PATHS)
                rivals = list(dict.fromkeys(text_of(path.form(opposite(side))) for path in paths))[:MOST_RIVALS]
        return min(traces, key=lambda trace: distance_in(trace, query), default=None)

    def _filter(self, part: Component, query: Query) -> Trace | None:
        inner, *others = part.children
        query = replace(query, flags=None)
        if not (trace := self._through(inner, query)):
            return None
        trace = trace.settled()
        if not trace.faults and self._holds(part, query):
            return trace
        objections = sum(
            self._holds(other, query, part.details["digraphs"]) != part.details["keeps"] for other in others
        )
        if trace.faults and not objections:
            return trace
        return trace + Trace([], [faults.left_out(part, query.upper, query.lower, objections)])

    def _inverse(self, part: Component, query: Query) -> Trace | None:
        """Entries are shown as they are written, and so are the rules that follow them."""
        trace = self._through(part.children[0], Query(query.lower, query.upper, query.mode.inverted(), query.flags))
        if trace is None or trace.entries:
            return trace
        return replace(trace, steps=[step._replace(before=step.after, after=step.before) for step in trace.steps[::-1]])

    def _projection(self, part: Component, query: Query) -> Trace | None:
        [inner], side = part.children, part.details["side"]
        query = replace(query, mode=replace(query.mode, reads=side))
        if query.upper != query.lower:
            return None
        path = best_path(self.relaxation.relation(inner, side, string(query.upper), query.mode), query)
        return path and self._through(inner, replace(query, upper=path.upper, lower=path.lower))

    def _plain_flags(self, part: Component, query: Query) -> Trace | None:
        pairs = self.relaxation.with_plain_flags(part, "upper", string(query.upper), query.mode)
        if not (path := best_path(between(None, with_live_flags(pairs), query.lower), query)):
            return None
        upper, lower = (tuple(symbol.removeprefix(RESERVED) for symbol in path.symbols(side)) for side in SIDES)
        if not (trace := self._through(part.children[0], Query(upper, lower, query.mode))):
            return None
        sources: dict[str, list[DerivationStep]] = {}
        for step in trace.entries:
            for symbol in step.before if query.mode.reads == "upper" else step.after:
                sources.setdefault(symbol, []).append(step)
        uses = []
        for flag in path.flags(query.mode.reads):
            steps = sources.get(flag.symbol.removeprefix(RESERVED))
            source = steps.pop(0) if steps else part
            uses.append(PlacedFlag(flag, source.name, source.place))
        shown = []
        for step in trace.steps:
            without_flags = with_gaps if step.kind == "rule" else spelt
            shown.append(step._replace(before=without_flags(step.before), after=without_flags(step.after)))
        kept = [s for s in shown if text_of(s.before) != text_of(s.after) or (s.kind == "entry" and s.before)]
        return Trace(kept, trace.faults, uses)

    def _wrapper(self, part: Component, query: Query) -> Trace | None:
        """The operator changes its operand in a way that cannot be traced, so no fault is sought inside it."""
        [inner], whole = part.children, self._as_a_whole(part, query)
        strict = Query(query.upper, query.lower, SearchMode(query.mode.reads))
        if not whole:
            return None
        if trace := self._through(inner, strict):
            return replace(whole, steps=trace.steps)
        path = best_path(between(query.upper, inner.table, None), strict)
        if not path:  # the upper side may have been split anew, to suit a neighbour
            splits = all_splits(string(query.upper), Digraphs(filterfalse(is_reserved, inner.alphabet)).letters)
            path = best_path(between(splits, inner.table, None), strict)
            strict = replace(strict, upper=path.upper) if path else strict
        if not (path and (trace := self._through(inner, replace(strict, lower=path.lower)))):
            return whole
        if nfd(text_of(path.lower)) == nfd(text_of(query.lower)):
            return replace(whole, steps=trace.steps)
        return replace(
            whole, steps=[*trace.steps, DerivationStep("rule", part.title, part.place, path.lower, query.lower)]
        )

    def _weave(self, part: Component, query: Query) -> Trace | None:
        whole = self._as_a_whole(part, query)
        strict = Query(query.upper, query.lower, SearchMode(query.mode.reads))
        for cut in range(len(query.upper), 0, -1) if whole else ():
            halves = list(zip(part.children, (query.upper[:cut], query.upper[cut:]), strict=True))
            root, pattern = (best_path(between(upper, inner.table, None), strict) for inner, upper in halves)
            if whole and root and pattern:
                traces = [
                    self._through(inner, replace(strict, upper=path.upper, lower=path.lower))
                    for inner, path in zip(part.children, (root, pattern), strict=True)
                ]
                woven = DerivationStep("rule", "interdigitate", part.place, root.lower + pattern.lower, query.lower)
                return replace(whole, steps=[*(step for trace in traces if trace for step in trace.steps), woven])
        return whole


_METHODS = {
    "cascade": Tracer._cascade,
    "entries": Tracer._network,
    "network": Tracer._network,
    "preference": Tracer._preference,
    "filter": Tracer._filter,
    "inverse": Tracer._inverse,
    "projection": Tracer._projection,
    "plain_flags": Tracer._plain_flags,
    "wrapper": Tracer._wrapper,
    "weave": Tracer._weave,
}
