"""The `edits` declaration: an edit transducer."""

from __future__ import annotations

from dataclasses import dataclass

from fstlang.base import limits
from fstlang.base.diagnostics import FstlangError, Report
from fstlang.base.symbols import is_reserved
from fstlang.fst.algebra.relations import project
from fstlang.fst.alphabet import used_symbols
from fstlang.fst.transducer import Transducer
from fstlang.language import syntax
from fstlang.language.blocks import settings_of
from fstlang.language.compiler import Compiler, ModelNode
from fstlang.models.distance.alignment import EditCosts, edit_table

MOST_COUNTED_EDITS = 100


@dataclass(eq=False)
class EditsNode(ModelNode):
    costs: EditCosts
    letters: syntax.Name | None
    most: int | None

    def compile(self, compiler: Compiler, name: str) -> Transducer:
        letters = []
        if self.letters:
            surface = project(compiler.evaluator.table(self.letters), "lower")
            letters = [symbol for symbol in used_symbols(surface) if not is_reserved(symbol)]
        declared = tuple(sorted(compiler.evaluator.inventory.symbols))
        return Transducer(edit_table(self.costs, letters, self.most), name, declared)


def read_edits(block: syntax.Block, _report: Report) -> EditsNode:
    operations = ("insert", "delete", "substitute", "transpose")
    settings = settings_of(block, (*operations, "letters", "most_edits"), "substitute = 2  most_edits = 2")
    costs = EditCosts(
        **{name: settings.number(name, 1, 0, limits.MAX_WEIGHT) for name in operations if name in settings}
    )
    if "transpose" in settings and "letters" not in settings:
        message = "a machine can swap only letters that it knows"
        raise FstlangError(message, settings.place("transpose"), "name a class or a lexicon: letters = Words")
    most = settings.integer("most_edits", 0, 0, MOST_COUNTED_EDITS) if "most_edits" in settings else None
    return EditsNode(block.span, costs, settings.name("letters"), most)
