"""Sentence grammars as a kind of model."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from fstlang.base.diagnostics import Diagnostic, printable
from fstlang.io.outputs import FileFormat
from fstlang.models.kind import Kind, View

if TYPE_CHECKING:
    from pydot import Dot

    from fstlang.base.diagnostics import Report
    from fstlang.language.build import Build
    from fstlang.language.syntax import Assertion, Block, Node
    from fstlang.models.evaluating import Evaluator
    from fstlang.models.grammar.grammar import Grammar
    from fstlang.workbench.explain.explanation import Explanation

_USELESS = {
    "unreachable": ("cannot be reached from the start symbol", "use it in a rule, or remove its rules"),
    "unproductive": ("never comes down to words", "give it a rule that does not lead back to itself"),
}


class GrammarKind(Kind["Grammar"]):
    name = keyword = "grammar"
    members = "categories"
    words = ("feature", "word", "unknown", "over", "not")
    header_words = ("over", "treebank", "in", "cnf", "unnormalized")
    command = "parse"
    views = ("sentence", "chart", "forest", "dependencies", "tree", "splits", "pointers", "probabilities")
    exports = (
        FileFormat("cnf", (".fstl", ".cnf", ".txt")),
        FileFormat("rules", (".fstl", ".rules", ".txt")),
        FileFormat("cfg", (".cfg", ".txt")),
        FileFormat("pcfg", (".pcfg", ".txt")),
    )

    def model_class(self) -> type[Grammar]:
        from fstlang.models.grammar.grammar import Grammar

        return Grammar

    def read_declaration(self, block: Block, report: Report) -> Node:
        from fstlang.models.grammar.sources.declaration import read_declaration

        return read_declaration(block, report)

    def test(self, model: Grammar, assertion: Assertion) -> str:
        from fstlang.models.grammar.testing import fault_in_grammar

        return fault_in_grammar(assertion, model)

    def check(self, model: Grammar, build: Build) -> Iterable[Diagnostic]:
        warned = {warning.place for warning in build.warnings}
        for name, why, span in model.useless_nonterminals():
            if (place := span or build.chosen.span) not in warned:
                fault, hint = _USELESS[why]
                yield Diagnostic(f"{name} {fault}", place, hint, kind="useless nonterminal")

    def samples(self, model: Grammar, count: int) -> list[str]:
        return [printable(sentence) for sentence in model.generate(count)]

    def picture(self, model: Grammar, view: View) -> Dot:
        from fstlang.models.grammar.drawing import grammar_picture

        return grammar_picture(model, view)

    def explain(self, model: Grammar, text: str) -> Explanation:
        from fstlang.models.grammar.explaining import explain_sentence

        return explain_sentence(model, text)

    def export(self, model: Grammar, format_name: str) -> bytes:
        from fstlang.models.grammar.exports import as_cfg, as_normal_form, as_pcfg, as_written

        return {"cnf": as_normal_form, "rules": as_written, "cfg": as_cfg, "pcfg": as_pcfg}[format_name](model)

    def answer(self, model: Grammar, text: str) -> Iterable[object]:
        from fstlang.models.grammar.answering import ParsedSentence, ParseOptions

        return [ParsedSentence(ParseOptions(model), text)]

    def evaluator(self) -> Evaluator:
        from fstlang.models.grammar.evaluation import EVALUATOR

        return EVALUATOR
