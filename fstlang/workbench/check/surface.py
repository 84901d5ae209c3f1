"""Faults that show in the finished machine: helper symbols on the surface, results without end, no words at all.

Infinite ambiguity is an input-epsilon cycle that writes output. In a trim machine, strongly connected components
(Tarjan 1972) find one in linear time.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from fstlang.base.diagnostics import Diagnostic
from fstlang.base.symbols import BYTE_PREFIX, EPSILON, FIRST_SYMBOL, MARKED_LETTER, is_reserved, is_tag
from fstlang.fst.algebra._connect import strong_components
from fstlang.fst.algebra.flag_search import is_flag_on, trim_by_flags, unfolded
from fstlang.fst.algebra.flags import erase_flags
from fstlang.fst.algebra.rational import without_weights
from fstlang.fst.rules.twolevel.constraints import TwoLevelRules
from fstlang.fst.table import ArcTable, Side, opposite
from fstlang.fst.transducer import Transducer
from fstlang.language.syntax import Definition
from fstlang.workbench.explain.stems import BOUNDARIES
from fstlang.workbench.paths import MOST_UNFOLDED, SymbolPath, passing, passing_paths, text_of
from fstlang.workbench.structure import Component

_RESULTS: dict[Side, str] = {"lower": "analyses", "upper": "forms"}


class SurfaceChecks:
    def __init__(self, model: Transducer, definition: Definition) -> None:
        self.name, self.span = model.name, definition.span
        table = without_weights(model.table)
        self.read_from = {side: trim_by_flags(table, side) for side in _RESULTS}

    def no_words(self) -> Iterator[Diagnostic]:
        if all(table.is_empty for table in self.read_from.values()):
            hint = "`fstlang explain` on a word shows what stops it"
            yield Diagnostic(f"{self.name} has no words at all", self.span, hint)

    def leaks(self, root: Component, declared: set[str]) -> Iterator[Diagnostic]:
        """A helper is a long symbol that is not just letters, a boundary sign, or a capital that rules rewrite."""
        table = self.read_from["upper"]
        lower = table.side("lower")
        if erase_flags(table).is_acceptor:
            return
        rewritten = _rewritten(root)
        # A boundary that the rules have forgotten is known by its declaration, or by custom.
        boundaries = {"^", *(declared.intersection(BOUNDARIES) - {"~"} | {">"} if root.holds_rules else ())}
        on_upper_side = set(table.labels_on("upper"))
        for label in (label for label in table.labels_on("lower") if label >= FIRST_SYMBOL):
            symbol = table.symbol(label)
            is_boundary = symbol in boundaries or (symbol in rewritten and (symbol in BOUNDARIES or symbol.isupper()))
            is_helper = is_tag(symbol) or (is_boundary and label not in on_upper_side)
            if not is_helper or is_reserved(symbol) or symbol == MARKED_LETTER or symbol.startswith(BYTE_PREFIX):
                continue
            if example := next(passing_paths(passing(table, lower == label), "upper"), None):
                message = f"the symbol {symbol} reaches the surface, as in {_pair(example)}"
                yield Diagnostic(message, self.span, "add a rule that rewrites or removes it", kind="leaking symbol")

    def endless_results(self) -> Iterator[Diagnostic]:
        for side, results in _RESULTS.items():
            if example := _through_an_epsilon_loop(self.read_from[side], side):
                given = text_of(example.form(side)) or "the empty string"
                hint = f"a loop reads nothing on that side; one pass through it gives {_pair(example)}"
                yield Diagnostic(f"{given} has infinitely many {results}", self.span, hint, kind="infinite ambiguity")


def _pair(path: SymbolPath) -> str:
    return f"{text_of(path.upper)} : {text_of(path.lower)}"


def _rewritten(root: Component) -> set[str]:
    symbols = set()
    for part in root.walk():
        if isinstance(part.machine, TwoLevelRules):
            symbols |= {upper for upper, _ in part.machine.changes}
        elif part.kind == "rule":
            changed = part.table.side("upper")[part.table.side("upper") != part.table.side("lower")]
            symbols |= {part.table.symbol(label) for label in np.unique(changed).tolist() if label >= FIRST_SYMBOL}
    return symbols


def _through_an_epsilon_loop(table: ArcTable, side: Side) -> SymbolPath | None:
    """Flags may let a loop be taken only once, so a loop with flags counts only if it remains after unfolding them."""
    is_flag = is_flag_on(table, side)
    is_empty = table.side(side) == EPSILON
    if not (looping := _epsilon_loops(table, side, is_empty)).any():
        if not (is_flag.any() and (looping := _epsilon_loops(table, side, is_empty | is_flag)).any()):
            return None
        table = unfolded(passing(table, looping), side, 10 * MOST_UNFOLDED).table
        looping = _epsilon_loops(table, side, (table.side(side) == EPSILON) | is_flag_on(table, side))
    return next(passing_paths(passing(table, looping), side), None)


def _epsilon_loops(table: ArcTable, side: Side, is_epsilon_or_flag: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The arcs that write something on a loop of arcs that read nothing."""
    component = np.frombuffer(strong_components(table.only_arcs(is_epsilon_or_flag)), np.int32)
    sources, targets = table.sources, table.targets
    writes = (table.side(opposite(side)) != EPSILON) & ~is_flag_on(table, opposite(side))
    looping: NDArray[np.bool_] = is_epsilon_or_flag & (component[sources] == component[targets]) & writes
    return looping
