"""Treebanks in Penn's brackets."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from fstlang.base.diagnostics import FstlangError, Source, Span, shortened
from fstlang.base.progress import announce
from fstlang.base.symbols import nfc
from fstlang.language import syntax
from fstlang.language.compiler import Compiler, ModelNode
from fstlang.models.grammar.evaluation import TOPS
from fstlang.models.grammar.grammar import Grammar
from fstlang.models.grammar.learning import TOP, TreebankOptions, learn
from fstlang.models.grammar.parsing.parser import Parser
from fstlang.models.grammar.rules.ruleset import RuleSet
from fstlang.models.grammar.sources.compiling import GrammarNode, module_of
from fstlang.models.grammar.trees import Tree, unescaped

if TYPE_CHECKING:
    from fstlang.language.loader import Loader

_TOKEN = re.compile(r"\(\s*([^\s()]*)|\)|[^\s()]+")
_BETWEEN_TREES = re.compile(r"(?:\s|\ufeff|^[^\S\n]*(?:[#*%;<]|//)[^\n]*)*+", re.MULTILINE)
_TITLE = re.compile(r"(?:[^()\n]*\n)*+")


@cache
def _bare(label: str) -> str:
    """A phrase's label without function tags and indices: NP-SBJ-1 is NP."""
    return label if label[0] in "-=" else re.split("[-=]", label)[0]


def read_trees(source: Source) -> Iterator[Tree]:
    """Empty elements and function tags are dropped. A top without a label is ROOT. Comments may stand between trees."""
    source = source.with_text(nfc(source.text))
    text = source.text
    title = _TITLE.match(text)
    at, found = title.end() if title else 0, False
    while (gap := _BETWEEN_TREES.match(text, at)) and (at := gap.end()) < len(text):
        tree, at = _tree_at(source, at)
        found = True
        if tree:
            yield tree
    if not found:
        raise FstlangError("this file holds no trees", source.name, "a tree reads: (S (NP (PRP It)) (VP (VBZ works)))")


def _tree_at(source: Source, start: int) -> tuple[Tree | None, int]:
    open_nodes: list[tuple[str, list[Tree | str]]] = []
    for token in _TOKEN.finditer(source.text, start):
        if (label := token[1]) is not None:
            if open_nodes and (not label or (label in TOPS and open_nodes[0][0])):
                break
            open_nodes.append((label, []))
        elif not open_nodes:
            hint = "the tree before it has a ) too many; write a bracket in a word as -LRB- or -RRB-"
            raise FstlangError(f"`{shortened(token[0])}` stands outside any tree", source.span(*token.span()), hint)
        elif token[0] != ")":
            open_nodes[-1][1].append(unescaped(token[0]))
        else:
            label, children = open_nodes.pop()
            is_tag = len(children) == 1 and isinstance(children[0], str)  # evalb keeps one whole, as in N-SG
            tree = (
                Tree(label if is_tag and label else _bare(label or TOP), children)
                if children and label != "-NONE-"
                else None
            )
            if not open_nodes:
                return tree, token.end()
            if tree:
                open_nodes[-1][1].append(tree)
    hint = "add the missing ); write a bracket in a word as -LRB- or -RRB-"
    raise FstlangError("this tree is not closed", source.span(start, start + 1), hint)


def _learned(sources: Iterable[Source], options: TreebankOptions, place: Span) -> RuleSet:
    trees = [tree for source in sources for tree in read_trees(source)]
    if not trees:
        raise FstlangError("the treebank holds no words", place, "a tree reads: (S (NP (PRP It)) (VP (VBZ works)))")
    announce(f"learning from {len(trees):,} trees")
    return learn(trees, options)


@dataclass(eq=False)
class TreebankNode(ModelNode):
    paths: list[tuple[Path, Span]]
    encoding: str | None
    options: TreebankOptions

    def compile(self, compiler: Compiler, name: str) -> Grammar:
        sources = (compiler.files.read(path, span, self.encoding) for path, span in self.paths)
        return Grammar(name, Parser.of(_learned(sources, self.options, self.span)))


def read_as_grammar(paths: Sequence[Path], loader: Loader) -> syntax.Module:
    source = loader.text_of(paths[0])
    return module_of(source, GrammarNode(source.span(0, 0), _learned([source], TreebankOptions(), source.span(0, 0))))
