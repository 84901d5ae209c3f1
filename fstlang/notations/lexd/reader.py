"""What lexd's patterns mean. A lexicon that one line mentions more than once gives the same entry each time.

This is the pattern expansion of Swanson and Howell (2021). Patterns must not be recursive. A line is written out once
for each choice of entries from its repeated lexicons, so the work is the product of their sizes.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import accumulate, product, zip_longest
from math import prod
from pathlib import Path

from fstlang.base import limits
from fstlang.base.diagnostics import FstlangError, Report, Span, did_you_mean
from fstlang.base.symbols import GAP, Separated
from fstlang.fst.explore import reachable
from fstlang.language import syntax
from fstlang.language.literals import repeat_bounds
from fstlang.language.loader import Loader
from fstlang.language.operators import CONCAT, CROSS, LOWER, UNION, UPPER
from fstlang.language.syntax import Definition, Module, Node
from fstlang.notations.foreign import empty, long_symbols, name_of
from fstlang.notations.lexd.parser import MAIN, Grammar, Item, parse_lexd
from fstlang.notations.lexd.segments import Filter, Segment

_NO_SEGMENT = Segment((), (), frozenset())

Items = tuple[Item, ...]
Row = tuple[int, Segment]  # with its line


def read_lexd(paths: Sequence[Path], loader: Loader) -> Module:
    source = loader.foreign_text_of(paths[0])
    errors = Report()
    grammar = parse_lexd(source, errors)
    _drop_faulty_unused(grammar, errors)
    _check(grammar, errors)
    loader.report.extend(errors)
    errors.raise_errors()
    if MAIN not in grammar.patterns:
        raise FstlangError(
            "there is no PATTERNS section", source.name, "list the patterns of whole words under PATTERNS"
        )
    for name in sorted(_used(grammar)):
        if not (grammar.lexicons[name].entries if name in grammar.lexicons else grammar.patterns[name]):
            message = f"{name} is empty, so no word that needs it exists"
            loader.report.warn(message, grammar.places[name], "", "empty section")
    expander = _Expander(grammar)
    try:
        definitions = [
            expander.pattern(name, Filter()) for name in grammar.patterns if " " not in name and name != MAIN
        ]
        definitions.append(expander.pattern(MAIN, Filter()))
    except RecursionError:
        raise FstlangError(f"patterns nest deeper than the limit of {limits.MAX_NESTING}", source.name) from None
    segments = (
        segment for lexicon in grammar.lexicons.values() for entry in lexicon.entries for segment in entry.segments
    )
    symbols = dict.fromkeys((s for segment in segments for s in segment.upper + segment.lower), definitions[-1].span)
    scope = {definition.name: definition for definition in definitions}
    return Module(source, definitions=definitions, symbols=long_symbols(symbols), scope=scope, unused=_unused(grammar))


def _used(grammar: Grammar, roots: Sequence[str] = (MAIN,)) -> set[str]:
    def mentioned(name: str) -> list[str]:
        return [other for line in grammar.patterns.get(name, []) for item in line.items for other in item.names]

    return set(reachable(roots, mentioned))


def _drop_faulty_unused(grammar: Grammar, report: Report) -> None:
    """lexd does not look into a pattern that no word needs, so a fault there only costs its line."""
    unused = grammar.patterns.keys() - _used(grammar)
    for name in (name for name in grammar.patterns if name in unused):
        sound = []
        for line in grammar.patterns[name]:
            try:
                for item in line.items:
                    _check_item(item, grammar)
                    if name in _used(grammar, item.names):
                        raise FstlangError(f"{name.partition(' ')[0]} is defined in terms of itself", item.span)
                sound.append(line)
            except FstlangError as error:
                [fault] = error.diagnostics
                report.warn(f"{fault.message}; no word uses this pattern", fault.place, fault.hint, "unused pattern")
        grammar.patterns[name] = sound


def _unused(grammar: Grammar) -> dict[str, Span]:
    used = _used(grammar)
    originals = {grammar.lexicons[name].span for name in used if name in grammar.lexicons}  # an alias keeps this span
    return {
        name: span
        for name, span in grammar.places.items()
        if " " not in name and name not in used and span not in originals
    }


def _check(grammar: Grammar, report: Report) -> None:
    known_tags = {
        tag for lexicon in grammar.lexicons.values() for e in lexicon.entries for s in e.segments for tag in s.tags
    }
    items = {name: [item for line in lines for item in line.items] for name, lines in grammar.patterns.items()}
    for item in {id(item): item for mentioned in items.values() for item in mentioned}.values():
        with report.collecting("malformed pattern"):
            _check_item(item, grammar)
        for tag in sorted((item.filter.required | item.filter.forbidden) - known_tags):
            place = item.span.source.line_span(item.span.line_index).narrowed_to(tag)
            report.warn(f"no entry has the tag {tag}", place, did_you_mean(tag, known_tags, "remove it"), "unknown tag")
    try:
        TopologicalSorter(
            {name: {n for item in mentioned for n in item.names} for name, mentioned in items.items()}
        ).prepare()
    except CycleError as error:
        name = next(name for name in error.args[1] if " " not in name)
        report.error(f"PATTERN {name} is defined in terms of itself", grammar.places[name], "repeat with * or +")


def _check_item(item: Item, grammar: Grammar) -> None:
    for part in filter(None, (item.upper, item.lower)):
        if part.name in grammar.patterns:
            if item.upper != item.lower or part.column != 1:
                raise FstlangError(
                    f"{part.name} is a pattern, which has no sides or columns to pick", item.span, "make it a lexicon"
                )
        elif part.name not in grammar.lexicons:
            hint = did_you_mean(part.name, grammar.places, "define it with LEXICON or PATTERN")
            raise FstlangError(f"{part.name} is not defined", item.span, hint)
        elif not 1 <= part.column <= grammar.lexicons[part.name].columns:
            raise FstlangError(
                f"{part.name} has no column {part.column}", item.span, f"it has {grammar.lexicons[part.name].columns}"
            )
    if len({len(grammar.lexicons[name].entries) for name in item.names if name in grammar.lexicons}) > 1:
        raise FstlangError(
            "these lexicons cannot be paired, as they differ in length", item.span, "give both as many entries"
        )


class _Expander:
    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self.made: dict[Hashable, Definition] = {}
        self.rows: dict[Hashable, dict[int, Row]] = {}
        self.empty: set[Definition] = set()
        self.work = 0

    def pattern(self, name: str, wanted: Filter) -> Definition:
        """One item of a line must have the required tags, and none a forbidden one. To lexd a sieve has every tag."""
        if (name, wanted) not in self.made:
            lines: dict[Items, None] = {}
            for line, has_sieve in self.grammar.patterns[name]:
                for bearer in range(len(line) + has_sieve if wanted.required else 1):
                    shares = [wanted if at == bearer else Filter(forbidden=wanted.forbidden) for at in range(len(line))]
                    lines[
                        tuple(replace(i, filter=i.filter.with_(share)) for i, share in zip(line, shares, strict=True))
                    ] = None
            choices = [node for line in lines if (node := self._line(line))]
            span = self.grammar.places[name]
            self.made[name, wanted] = Definition(span, name.partition(" ")[0], "morphotactics", UNION(span, *choices))
            if not choices:
                self.empty.add(self.made[name, wanted])
        return self.made[name, wanted]

    def _line(self, line: Items) -> Node | None:
        """None if an item has no entry; as in lexd, even an optional item."""
        if not line:
            return empty(self.grammar.places[MAIN])
        counts = Counter(name for item in line for name in item.names if name in self.grammar.lexicons)
        tied = [at for at, item in enumerate(line) if any(counts[name] > 1 for name in item.names)]
        free = {at: self._free(item) for at, item in enumerate(line) if at not in tied}
        if not self.empty.isdisjoint(free.values()):
            return None
        parts = {at: _repeated(name_of(definition, line[at].span), line[at]) for at, definition in free.items()}
        span = line[0].span.to(line[-1].span)
        if not tied:
            return CONCAT(span, *parts.values())
        middle = self._tied(line, tied, parts, span)
        before, after = [parts[at] for at in range(tied[0])], [parts[at] for at in range(tied[-1] + 1, len(line))]
        return middle and CONCAT(span, *before, middle, *after)

    def _free(self, item: Item) -> Definition:
        if item.names[0] in self.grammar.patterns:
            return self.pattern(item.names[0], item.filter)
        key = replace(item, repeat="", may_vanish=False)
        if key not in self.made:
            rows = list(self._rows(item).values())
            self.made[key] = Definition(item.span, item.span.text, "lexicon", _entries(rows, item.span))
            if not rows:
                self.empty.add(self.made[key])
        return self.made[key]

    def _rows(self, item: Item) -> dict[int, Row]:
        """What the item takes from each entry that passes its filter, by the entry's number."""
        key = item.upper, item.lower, item.filter
        if key not in self.rows:
            entries = self.grammar.lexicons[item.names[0]].entries
            sides = [
                [entry.segments[part.column - 1] for entry in self.grammar.lexicons[part.name].entries]
                if part
                else [_NO_SEGMENT] * len(entries)
                for part in (item.upper, item.lower)
            ]
            self.rows[key] = {
                number: (entry.line, above if above is below else _collated(above, below, item.span))
                for number, (entry, above, below) in enumerate(zip(entries, *sides, strict=True))
                if item.filter.passes(above.tags if above is below else above.tags | below.tags)
            }
        return self.rows[key]

    def _tied(self, line: Items, tied: list[int], parts: dict[int, Node], span: Span) -> Node | None:
        """The stretch from the first tied item to the last, once for each choice of entries."""
        rows = {at: self._rows(line[at]) for at in tied}
        groups: list[set[int]] = []  # the items that share one entry
        for at in tied:
            touching = [
                group for group in groups if any(set(line[other].names) & set(line[at].names) for other in group)
            ]
            groups = [group for group in groups if group not in touching] + [{at}.union(*touching)]
        numbers = [sorted(set.intersection(*(set(rows[at]) for at in group))) for group in groups]
        self.work += prod(map(len, numbers))
        if self.work > limits.MAX_EXPANSIONS:
            raise FstlangError(
                f"the patterns make more than the limit of {limits.MAX_EXPANSIONS:,} choices of entries",
                span,
                "tie fewer lexicons together",
            )
        plain: list[Row] = []
        mixed: list[Node] = []
        constants = {at: row for at in range(tied[0], tied[-1]) if at not in rows and (row := self._constant(line[at]))}
        for chosen in product(*numbers):
            fixed = constants | {
                at: rows[at][number] for group, number in zip(groups, chosen, strict=True) for at in group
            }
            pieces = list(_pieces(line, range(tied[0], tied[-1] + 1), fixed, parts, fixed[tied[0]][0]))
            if len(pieces) == 1 and isinstance(pieces[0], tuple):
                plain.append(pieces[0])
            else:
                mixed.append(CONCAT(span, *(_entries([p], span) if isinstance(p, tuple) else p for p in pieces)))
        return UNION(span, _entries(plain, span), *mixed) if plain or mixed else None

    def _constant(self, item: Item) -> Row | None:
        """The one string that an item always gives, if it is so simple."""
        lexicon = self.grammar.lexicons.get(item.names[0])
        return self._rows(item).get(0) if lexicon and len(lexicon.entries) == 1 else None


def _pieces(
    line: Items, places: range, fixed: dict[int, Row], parts: dict[int, Node], entry_line: int
) -> Iterator[Row | Node]:
    """The items in order, with neighbouring strings run together."""
    run: list[Segment] = []
    for at in (*places, None):
        if at in fixed and at is not None and not line[at].repeat and not fixed[at][1].regex:
            run.append(fixed[at][1])
            continue
        if run:
            pairs = [pair for segment in run for pair in zip_longest(segment.upper, segment.lower, fillvalue=GAP)]
            upper, lower = tuple(pair[0] for pair in pairs), tuple(pair[1] for pair in pairs)
            joints = tuple(accumulate(max(len(segment.upper), len(segment.lower)) for segment in run[:-1]))
            yield entry_line, Segment(upper, lower, frozenset(), sum(segment.weight for segment in run), None, joints)
            run = []
        if at is not None:
            yield parts.get(at) or _repeated(_entries([fixed[at]], line[at].span), line[at])


def _repeated(node: Node, item: Item) -> Node:
    return syntax.Repeat(item.span, node, *repeat_bounds(item.repeat)) if item.repeat else node


def _collated(above: Segment, below: Segment, span: Span) -> Segment:
    weight = above.weight + below.weight
    if not (above.regex or below.regex):
        return Segment(above.upper, below.lower, frozenset(), weight)
    upper = UPPER(span, above.regex) if above.regex else syntax.Symbols(span, above.upper)
    lower = LOWER(span, below.regex) if below.regex else syntax.Symbols(span, below.lower)
    return Segment((), (), frozenset(), weight, CROSS(span, upper, lower))


def _entries(rows: list[Row], span: Span) -> Node:
    plain = [(line, segment) for line, segment in rows if not segment.regex]
    uppers, lowers = [Separated.join(s.upper) for _, s in plain], [Separated.join(s.lower) for _, s in plain]
    weights = [segment.weight for _, segment in plain]
    entries = syntax.Entries(
        span, uppers, lowers, weights if any(weights) else [], [line for line, _ in plain], Separated()
    )
    entries.joints = [s.joints for _, s in plain] if any(s.joints for _, s in plain) else ()
    patterns = [syntax.Weighted(span, segment.regex, segment.weight) for _, segment in rows if segment.regex]
    return UNION(span, entries, *patterns) if patterns else entries
