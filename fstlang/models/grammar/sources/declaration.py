"""The `grammar` declaration, whose rules are either written out or learned from treebanks."""

from collections.abc import Iterable
from dataclasses import dataclass

from fstlang.base.diagnostics import FstlangError, Report, Source, Span
from fstlang.base.progress import announce
from fstlang.io.treebanks import TREE_HINT, read_trees
from fstlang.language import syntax
from fstlang.language.block_settings import Settings
from fstlang.language.compiler import Compiler, ModelNode
from fstlang.models.grammar.grammar import Grammar
from fstlang.models.grammar.learning import TreebankOptions, learn
from fstlang.models.grammar.limits import MAX_MARKOV_ORDER
from fstlang.models.grammar.parsing.parser import Parser
from fstlang.models.grammar.rules.ruleset import RuleSet
from fstlang.models.grammar.sources.compiling import module_of, written_grammar
from fstlang.models.grammar.sources.reader import GrammarHeader, read_header
from fstlang.models.grammar.trees import Tree


def _learned(sources: Iterable[Source], options: TreebankOptions, place: Span) -> RuleSet:
    trees = [tree for source in sources for tree in read_trees(source, Tree)]
    if not trees:
        raise FstlangError("the treebank holds no words", place, TREE_HINT)
    announce(f"learning from {len(trees):,} trees")
    return learn(trees, options)


@dataclass(eq=False)
class TreebankNode(ModelNode):
    header: GrammarHeader
    options: TreebankOptions

    def compile(self, compiler: Compiler, name: str) -> Grammar:
        sources = (compiler.files.read(path, span, self.header.encoding) for path, span in self.header.treebanks)
        return Grammar(name, Parser.of(_learned(sources, self.options, self.span)))


def read_treebank(source: Source) -> syntax.Module:
    """A treebank that is given as a model."""
    return module_of(source, _learned([source], TreebankOptions(), source.span(0, 0)))


def read_declaration(block: syntax.Block, report: Report) -> syntax.Node:
    header = read_header(block.header)
    if not header.treebanks:
        return written_grammar(block, header, report)
    if header.morphology or header.is_normal or not header.adds_up:
        raise FstlangError("a grammar from a treebank takes nothing else here", block.header, "keep: from treebank")
    options = TreebankOptions()
    if block.body:
        settings = Settings(block.body, TreebankOptions._fields, block.span)
        is_word = any(value.type != "NUMBER" for value in settings.values.get("horizontal", ()))
        options = TreebankOptions(
            settings.integer("vertical", options.vertical, 1, MAX_MARKOV_ORDER),
            None
            if is_word and settings.choice("horizontal", ["all"], "all")
            else settings.integer("horizontal", options.horizontal or 0, 0, MAX_MARKOV_ORDER),
            settings.switch("refine", options.refine),
            settings.switch("smooth", options.smooth),
        )
    return TreebankNode(block.span, header, options)
