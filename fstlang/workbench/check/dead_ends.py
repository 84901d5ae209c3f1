"""Entries and lines of morphotactics that yield no word.

This is the search for useless productions (Hopcroft and Ullman 1979), carried through rules and flags by marking each
link. It costs one composition for each stage, and one difference of acceptors.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from fstlang.base import limits
from fstlang.base.diagnostics import Diagnostic, Span
from fstlang.base.progress import announce
from fstlang.base.symbols import FIRST_SYMBOL, IDENTITY, UNKNOWN
from fstlang.fst.algebra.aligned import aligned_difference
from fstlang.fst.algebra.flag_search import trim_by_flags
from fstlang.fst.algebra.flags import erase_flags
from fstlang.fst.algebra.plain_flags import with_live_flags
from fstlang.fst.algebra.rational import union_unoptimized, without_weights
from fstlang.fst.alphabet import extend_alphabet, used_symbols
from fstlang.fst.atoms import EMPTY_STRING, NOTHING
from fstlang.fst.table import NOT_FINAL, ArcTable, new_arcs
from fstlang.language import syntax
from fstlang.workbench.check.entries import needed_by, reached_from
from fstlang.workbench.check.pipelines import Pipeline, applied
from fstlang.workbench.morphotactics import Morphotactics, marked_network
from fstlang.workbench.paths import MARKER, marker, paths_of, text_of
from fstlang.workbench.structure import Component
from fstlang.workbench.structure_builder import StructureBuilder

KIND = "entry without words"


def without_words(root: Component, pipelines: Sequence[Pipeline], builder: StructureBuilder) -> Iterator[Diagnostic]:
    usage = _EntryUsage(builder)
    usage.exclude_other_uses(root, pipelines)
    for pipeline in pipelines:
        announce(f"checking the entries of {pipeline.core.name}")
        usage.add(pipeline)
    yield from usage.dead_lines()
    yield from usage.dead_entries(root)


class _EntryUsage:
    """Each link of the morphotactics is marked with its number, and sought on the lexical side of finished words."""

    def __init__(self, builder: StructureBuilder) -> None:
        self.builder = builder
        self.blocks = [d.body for d in needed_by([builder.build.chosen]) if d.kind == "morphotactics"]
        self.lines = {line for block in self.blocks for line in block.children()}
        self.number_of: dict[Component, int] = {}
        self.alive: list[ArcTable] = []
        self.hidden: set[Component] = set()  # used in places that are not looked into
        self.is_taken: dict[tuple[Component, Component], bool] = {}  # for a network and its child

    def _is_listing(self, part: Component) -> bool:
        if part in self.builder.spelt:
            return self.lines.issuperset(self.builder.spelt[part])
        return isinstance(self.builder.nodes.get(part), syntax.Entries)

    def exclude_other_uses(self, root: Component, pipelines: Sequence[Pipeline]) -> None:
        """A lexicon may also serve as a filter, or inside an operation that is not followed."""
        opened = {wrapper for pipeline in pipelines for wrapper in pipeline.wrappers}
        cores = {pipeline.core for pipeline in pipelines}
        beside = [child for part in opened for child in part.children if child not in opened | cores]
        beside += [child for part in opened if part.kind == "filter" for child in part.children[1:]]
        beside += [stage for pipeline in pipelines for stage in (*pipeline.above, *pipeline.below)]
        self.hidden.update(opened, *(part.walk() for part in set(beside)))
        opaque = (self.builder.nodes[part] for part in root.walk() if part.kind == "other")
        used = needed_by([definition for node in opaque for definition in syntax.uses(node)])
        nodes = {node for definition in used for node in definition.nodes}
        self.hidden.update(part for part, node in self.builder.nodes.items() if node in nodes)

    def add(self, pipeline: Pipeline) -> None:
        morphotactics = Morphotactics(pipeline.core)
        junctions = reached_from(0, (link[::2] for link in morphotactics.links))
        numbers = {}
        for at, (source, part, _) in enumerate(morphotactics.links):
            if part and source in junctions:
                if self._is_listing(part):
                    numbers[at] = self.number_of.setdefault(part, len(self.number_of))
                else:
                    self.hidden.update(part.walk())
        links = [(s, without_weights(part.table) if part else EMPTY_STRING, t) for s, part, t in morphotactics.links]
        words = marked_network(morphotactics.finals, links)
        for stage in pipeline.below:
            words = applied(stage, words)
        words = erase_flags(trim_by_flags(with_live_flags(words)))
        self.alive.append(_morphemes(words, numbers))
        passed = set(used_symbols(words))
        for at, edge in morphotactics.entered.items():
            self.is_taken[edge] = self.is_taken.get(edge, False) or marker(at) in passed

    def dead_lines(self) -> Iterator[Diagnostic]:
        """Where a whole block is dead, the line that uses it is to blame."""
        living = {network for (network, _), is_taken in self.is_taken.items() if is_taken} - self.hidden
        is_used: dict[Span, bool] = {}  # by its place, since rules with conditions make copies of a line
        for block in self.blocks:
            network = self.builder.part_of(block)
            for line in block.children() if network in living else ():
                part = self.builder.part_of(line)
                is_taken = not (network and part) or self.is_taken.get((network, part), True)
                is_used[line.span] = is_used.get(line.span, False) or is_taken
        for place in (place for place in is_used if not is_used[place]):
            hint = "`fstlang explain` on one of its analyses shows what stops it"
            yield Diagnostic("this line yields no word", place, hint, kind=KIND)

    def dead_entries(self, root: Component) -> Iterator[Diagnostic]:
        checked = {number: part for part, number in self.number_of.items() if part not in self.hidden}
        links = [(0, NOTHING if part in self.hidden else without_weights(part.table), 1) for part in self.number_of]
        listed = erase_flags(with_live_flags(marked_network([NOT_FINAL, 0], links)))
        listed = listed.with_arcs(lower=listed.side("upper"))
        dead: dict[int, set[str]] = {}
        for path in islice(
            paths_of(aligned_difference(listed, union_unoptimized(self.alive))), limits.MAX_DEAD_ENTRIES
        ):
            dead.setdefault(path.pieces()[0][0], set()).add(text_of(path.upper))
        if sum(map(len, dead.values())) >= limits.MAX_DEAD_ENTRIES:
            message = f"only the first {limits.MAX_DEAD_ENTRIES:,} entries that yield no word are listed"
            yield Diagnostic(message, self.builder.nodes[root].span, "mend these first")
        living = self._in_other_copies({checked[number]: uppers for number, uppers in dead.items()})
        for number, uppers in dead.items():
            part = checked[number]
            what = "line" if part in self.builder.spelt else "cell" if "stems" in part.details else "entry"
            for at, (upper, _, line) in enumerate(part.entries()):
                if upper in uppers and (part.file, line, upper) not in living:
                    advice = f"`fstlang explain` on an analysis with {upper} shows what stops it"
                    hint = advice if upper else "nothing can follow it"
                    yield Diagnostic(f"this {what} yields no word", self._place(part, at), hint, kind=KIND)

    def _in_other_copies(self, dead: dict[Component, set[str]]) -> set[tuple[str, int, str]]:
        """A paradigm lists an entry once for each stem, and a cell once for each group of entries."""
        files, uppers = {part.file for part in dead}, set[str]().union(*dead.values())
        return {
            (part.file, line, upper)
            for part in (*self.number_of, *self.hidden)
            if part.kind == "entries" and part.file in files
            for upper, _, line in part.entries()
            if upper in uppers and upper not in dead.get(part, ())
        }

    def _place(self, part: Component, entry: int) -> Span:
        node = self.builder.nodes[part]
        return node.place_of(entry) if isinstance(node, syntax.Entries) else self.builder.spelt[part][entry].span


def _morphemes(words: ArcTable, numbers: dict[int, int]) -> ArcTable:
    """An acceptor of each marker, renumbered, with the lexical strings that stand between it and the next."""
    table = extend_alphabet(words, [marker(number) for number in numbers.values()])
    links = {
        label: int(symbol.removeprefix(MARKER)) for symbol, label in table.label_of.items() if symbol.startswith(MARKER)
    }
    renumbered = np.zeros(FIRST_SYMBOL + len(table.alphabet), np.int32)
    for label, at in links.items():
        renumbered[label] = table.label_of[marker(numbers[at])] if at in numbers else 0
    upper = table.side("upper")
    is_marker = np.isin(upper, list(links))
    labels = np.where(is_marker, renumbered[upper], np.where(upper == UNKNOWN, IDENTITY, upper))
    arcs = new_arcs(table.targets + 1, labels)
    finals = np.concatenate([[NOT_FINAL], np.where(table.finals == NOT_FINAL, NOT_FINAL, 0)])
    finals[table.sources[is_marker] + 1] = 0
    kept = ~is_marker | (renumbered[upper] > 0)
    return ArcTable.packed(table.alphabet, np.where(is_marker, 0, table.sources + 1)[kept], arcs[kept], finals)
