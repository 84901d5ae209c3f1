"""The `grammar` declaration, whose rules are either written out or learned from treebanks."""

from fstlang.base.diagnostics import FstlangError, Report
from fstlang.language import syntax
from fstlang.language.block_settings import Settings
from fstlang.models.grammar.learning import TreebankOptions
from fstlang.models.grammar.sources.compiling import written_grammar
from fstlang.models.grammar.sources.reader import read_header
from fstlang.models.grammar.sources.treebanks import TreebankNode

MOST_CONTEXT = 10


def read_declaration(block: syntax.Block, report: Report) -> syntax.Node:
    header = read_header(block.header)
    if not header.treebanks:
        return written_grammar(block, header, report)
    if header.morphology or header.is_normal or not header.adds_up:
        raise FstlangError("a grammar from a treebank takes nothing else here", block.header, "keep: from treebank")
    options = TreebankOptions()
    if block.body:
        settings = Settings(block.body, TreebankOptions._fields, block.span)
        is_whole = any(value.type != "NUMBER" for value in settings.values.get("horizontal", ()))
        options = TreebankOptions(
            settings.integer("vertical", options.vertical, 1, MOST_CONTEXT),
            None
            if is_whole and settings.choice("horizontal", ["all"], "all")
            else settings.integer("horizontal", options.horizontal or 0, 0, MOST_CONTEXT),
            settings.switch("refine", options.refine),
            settings.switch("smooth", options.smooth),
        )
    return TreebankNode(block.span, header.treebanks, header.encoding, options)
