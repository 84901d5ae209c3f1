"""What users get from compiling: a frozen networkx graph that parses, generates and combines."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, reduce
from itertools import islice
from operator import index
from typing import TYPE_CHECKING, Any, Literal, cast

import networkx as nx

from fstlang.base.arguments import check_best, check_text
from fstlang.base.diagnostics import FstlangError
from fstlang.base.grids import Paradigm
from fstlang.base.host import host
from fstlang.base.interlinear import Gloss, Glossing, Interlinear
from fstlang.base.model import Facts, Loadable
from fstlang.base.symbols import RESERVED
from fstlang.fst import atoms
from fstlang.fst.algebra import directions, flags, optimization, paths, rational, relations, substrings
from fstlang.fst.algebra._shortest_distance import count_paths
from fstlang.fst.algebra.cascade import Cascade, Relation
from fstlang.fst.algebra.paths import Pair
from fstlang.fst.algebra.relations import compose
from fstlang.fst.from_graph import Node, table_of_graph
from fstlang.fst.graph_views import ByState, GraphData, ReadOnly, alphabet_text, refuse_change
from fstlang.fst.splits import Digraphs
from fstlang.fst.table import ArcTable
from fstlang.fst.transducer import Transducer

if TYPE_CHECKING:
    MultiDiGraph = nx.MultiDiGraph[int]
else:
    MultiDiGraph = nx.MultiDiGraph


def _best(best: int | None) -> int | None:
    if best is None:
        return None
    check_best(index(best))
    return min(best, sys.maxsize)


def _require_machine(value: object) -> None:
    if not isinstance(value, Machine):
        raise TypeError(f"expected a Machine, not {type(value).__name__}")


class Machine(Loadable, MultiDiGraph):
    """A weighted transducer. The upper side is the lexical one, the lower side the surface.

    Nodes are the states 0, 1, 2, ... with the attributes `start`, `final` and, if final, `final_weight`.
    Edges have `upper`, `lower` and `weight`. All are read from the arc table when asked for; nothing is copied.
    """

    recompiled: Callable[[list[str]], ArcTable] | None = None  # the same source, with more symbols declared
    kind = Transducer.kind
    noun = Transducer.noun
    frozen = True
    add_node = add_nodes_from = remove_node = remove_nodes_from = refuse_change
    add_edge = add_edges_from = add_weighted_edges_from = remove_edge = remove_edges_from = refuse_change
    clear = clear_edges = update = refuse_change

    def __new__(cls, transducer: object = None, **attributes: Any) -> Any:
        if transducer is None:  # networkx calls G.__class__() when it wants an empty graph to fill
            return nx.MultiDiGraph(**attributes)
        if not isinstance(transducer, Transducer):
            raise TypeError("a Machine is made by fstlang.compile, fstlang.load or Machine.from_networkx")
        return object.__new__(cls)

    def __init__(self, transducer: Transducer) -> None:
        self.transducer = transducer
        self.__networkx_cache__: dict[str, object] = {}
        if not transducer.is_too_large:
            self.table = transducer.table

    # These wait until they are needed, since rules that answer word by word may have no table.
    @cached_property
    def table(self) -> ArcTable:
        return self.transducer.table

    @cached_property
    def graph(self) -> ReadOnly:  # type: ignore[override]
        return ReadOnly(name=self.transducer.name, alphabet=alphabet_text(self.alphabet))

    @cached_property
    def _data(self) -> GraphData:
        return GraphData(self.table)

    _node = cached_property(lambda self: ByState(self.table.states, self._data.node))
    _adj = cached_property(lambda self: ByState(self.table.states, self._data.successors))
    _succ = property(lambda self: self._adj)
    _pred = cached_property(lambda self: ByState(self.table.states, self._data.predecessors))

    @staticmethod
    def from_networkx(
        graph: nx.Graph[Node], start: Node | None = None, finals: Iterable[Node] | None = None
    ) -> Machine:
        """A machine from a directed graph with the attributes that machines have; `label` may stand for both sides."""
        return Machine(Transducer(table_of_graph(graph, start, finals), graph.name))

    def facts(self) -> Facts:
        """Sizes and properties, as `fstlang info` lists them."""
        return self.transducer.facts()

    def __repr__(self) -> str:
        name = f" {self.transducer.name}" if self.transducer.name else ""
        if self.transducer.is_too_large:
            return f"<Machine{name}: rules that answer word by word>"
        return f"<Machine{name}: {self.table.states:,} states, {len(self.table.arcs):,} arcs>"

    __str__ = __repr__

    def _repr_mimebundle_(self, **_wanted: object) -> dict[str, str]:
        return host().mime_bundle(self)

    def number_of_edges(self, u: int | None = None, v: int | None = None) -> int:
        """The number of arcs, or of those from `u` to `v`."""
        return len(self.table.arcs) if u is None else super().number_of_edges(u, v)

    def parse(self, word: str, best: int | None = None) -> list[str]:
        """Every analysis of a word, best first; or only the `best` few."""
        return self.transducer.parser.texts(word, _best(best))

    def generate(self, analysis: str, best: int | None = None) -> list[str]:
        """Every word for an analysis, best first; or only the `best` few."""
        return self.transducer.generator.texts(analysis, _best(best))

    def parse_many(self, words: Iterable[str], best: int | None = None) -> list[list[str]]:
        """The analyses of each word, in order. Long input uses all cores."""
        return self.transducer.parser.texts_of_many(words, _best(best))

    def generate_many(self, analyses: Iterable[str], best: int | None = None) -> list[list[str]]:
        """The words for each analysis, in order. Long input uses all cores."""
        return self.transducer.generator.texts_of_many(analyses, _best(best))

    def parse_weighted(self, word: str, best: int | None = None) -> list[tuple[str, float]]:
        """As `parse`, with the weight of each analysis."""
        return self.transducer.parser.weighted(word, _best(best))

    def generate_weighted(self, analysis: str, best: int | None = None) -> list[tuple[str, float]]:
        """As `generate`, with the weight of each word."""
        return self.transducer.generator.weighted(analysis, _best(best))

    @cached_property
    def _glosser(self) -> Glossing:
        return cast(Glossing, host().glosser_of(self))

    def gloss(self, word: str, best: int | None = None) -> list[Gloss]:
        """Each analysis of a word with its morphs and their glosses. Homonyms with one analysis have one each."""
        return self._glosser.glosses(word, self.transducer.parser.weighted(word, _best(best)))

    def interlinear(self, text: str, best: int | None = None) -> Interlinear:
        """Running text with each word glossed. Print the result, display it, or ask for its `latex()`."""
        check_text("text", text)
        return self._glosser.interlinear(text, _best(best))

    def paradigm(self, lemma: str, limit: int = 500) -> Paradigm:
        """The forms of a lemma, as tables. Tags after the lemma narrow it down."""
        check_text("lemma", lemma)
        if index(limit) < 1:
            raise ValueError("limit must be 1 or more")
        return cast(Paradigm, host().paradigm_of(self, lemma, min(limit, sys.maxsize - 1)))

    def accepts(self, upper: str, lower: str | None = None) -> bool:
        """Whether the machine holds this pair; with one argument, whether it has any pair with that upper side."""
        if lower is None:
            return bool(self.generate(upper, 1)) and self.transducer.generator.form_found(upper) == upper
        return self.transducer.holds(upper, lower)

    def pairs(self) -> Iterator[Pair]:
        """Every distinct (upper, lower, weight), lazily: lightest first, then shortest."""
        return paths.best_pairs(self.table)

    def best(self, count: int) -> list[Pair]:
        """The first few of `pairs`."""
        return list(islice(self.pairs(), index(count)))

    def sample(self, count: int, seed: int | None = None) -> list[Pair]:
        """Pairs from random walks, with the weight of the path walked."""
        return list(islice(paths.random_pairs(self.table, seed), index(count)))

    @property
    def alphabet(self) -> tuple[str, ...]:
        """The symbols that it tells from unknown ones."""
        return tuple(symbol.removeprefix(RESERVED) for symbol in self.table.alphabet)

    @property
    def is_acceptor(self) -> bool:
        """Whether every arc writes what it reads."""
        return self.table.is_acceptor

    @property
    def is_weighted(self) -> bool:
        """Whether some arc or final state has a weight other than 0."""
        return self.table.is_weighted

    @property
    def is_deterministic(self) -> bool:
        """Whether it has no epsilon arc, and no state has two arcs with one pair of labels."""
        return self.table.is_deterministic

    @property
    def is_cyclic(self) -> bool:
        """Whether it has a loop."""
        return count_paths(self.table) < 0

    def equivalent(self, other: Machine) -> bool:
        """Whether both hold the same pairs of texts with the same weights."""
        return self._digraphs(other).equivalent(self.table, other.table)

    def _digraphs(self, *others: Machine) -> Digraphs:
        for other in others:
            _require_machine(other)
        return Digraphs(symbol for machine in (self, *others) for symbol in machine.transducer.long_symbols)

    def _made(self, table: Relation, *others: Machine) -> Machine:
        declared = {symbol for machine in (self, *others) for symbol in machine.transducer.declared}
        return Machine(Transducer(table, "", tuple(sorted(declared))))

    def _combined(self, operation: Callable[[ArcTable, ArcTable], ArcTable], other: Machine) -> Machine:
        _require_machine(other)
        return self._made(operation(self._sharing_symbols_with(other), other._sharing_symbols_with(self)), other)

    def _sharing_symbols_with(self, other: Machine) -> ArcTable:
        """As the files of one grammar do, a machine compiled from text takes on the symbols that the other declares."""
        known = set(self.table.alphabet)
        spelt = [s for s in other.transducer.declared if s not in known and len(s) > 1 and known.issuperset(s)]
        if spelt and self.recompiled:
            return self.recompiled(spelt)
        for symbol in spelt if not self.table.is_open else ():
            letters = substrings.containing(atoms.string(list(symbol)))
            if not (compose(letters, self.table).is_empty and compose(self.table, letters).is_empty):
                message = f"{symbol} is one symbol to one of these machines, and several letters to the other"
                raise FstlangError(message, hint="declare it in both")
        return self.table

    def __matmul__(self, other: Machine) -> Machine:
        _require_machine(other)
        if self.transducer.is_too_large or other.transducer.is_too_large:
            return self._made(Cascade.of(self.transducer.relation, other.transducer.relation), other)
        return self._combined(lambda *tables: reduce(compose, self._digraphs(other).stages(tables)), other)

    def __and__(self, other: Machine) -> Machine:
        return self._combined(self._digraphs(other).intersect, other)

    def __or__(self, other: Machine) -> Machine:
        return self._combined(rational.union, other)

    def __sub__(self, other: Machine) -> Machine:
        return self._combined(self._digraphs(other).difference, other)

    def __add__(self, other: Machine) -> Machine:
        return self._combined(rational.concat, other)

    def __invert__(self) -> Machine:
        return self._made(self._digraphs().complement(self.table))

    def cross(self, other: Machine) -> Machine:
        """The cross product: each string of this acceptor paired with each string of the other."""
        return self._combined(relations.cross, other)

    def prefer(self, other: Machine) -> Machine:
        """Priority union: these pairs, and the other's for the upper strings that this machine lacks."""
        return self._combined(self._digraphs(other).prefer, other)

    def repeat(self, least: int = 0, most: int | None = None) -> Machine:
        """The closure: by default, any number of copies in a row."""
        if least < 0 or (most is not None and most < least):
            raise ValueError("repeat needs 0 <= least <= most")
        return self._made(rational.repeat(self.table, least, most))

    def invert(self) -> Machine:
        """The two sides exchanged."""
        return self._made(relations.invert(self.table))

    def mirror(self) -> Machine:
        """Every string backwards. (`reverse` is networkx's, and turns the edges of a plain graph.)"""
        return self._made(relations.reverse(self.table))

    def project(self, side: Literal["upper", "lower"]) -> Machine:
        """The acceptor of one side."""
        if side not in ("upper", "lower"):
            raise ValueError('side must be "upper" or "lower"')
        return self._made(relations.project(self.table, side))

    def remove_epsilons(self) -> Machine:
        """The same relation without arcs that are empty on both sides."""
        return self._made(optimization.remove_epsilons(self.table))

    def eliminate_flags(self) -> Machine:
        """The same relation with states in place of flags."""
        return self._made(directions.in_each_direction(flags.eliminate_flags, self.table))

    def determinize(self) -> Machine:
        """The same relation with at most one arc for each state and pair of labels."""
        return self._made(optimization.determinize(self.table))

    def minimize(self) -> Machine:
        """The deterministic form with the fewest states."""
        return self._made(optimization.minimize(self.table))
