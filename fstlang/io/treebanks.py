"""Reading treebanks in Penn's brackets, in one pass and without recursion."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import TypeVar

from fstlang.base.diagnostics import FstlangError, Source, shortened
from fstlang.base.symbols import nfc

Node = TypeVar("Node")

TOP = "ROOT"
TOPS = frozenset({TOP, "TOP"})
TREE_HINT = "a tree reads: (S (NP (PRP It)) (VP (VBZ works)))"

_TOKEN = re.compile(r"\(\s*([^\s()]*)|\)|[^\s()]+")
_BETWEEN_TREES = re.compile(r"(?:\s|\ufeff|^[^\S\n]*(?:[#*%;<]|//)[^\n]*)*+", re.MULTILINE)
_TITLE = re.compile(r"(?:[^()\n]*\n)*+")


def escaped(text: str) -> str:
    return text.replace("(", "-LRB-").replace(")", "-RRB-")


def unescaped(text: str) -> str:
    return text.replace("-LRB-", "(").replace("-RRB-", ")")


@cache
def _bare(label: str) -> str:
    """A phrase's label without function tags and indices: NP-SBJ-1 is NP."""
    return label if label[0] in "-=" else re.split("[-=]", label)[0]


def read_trees(source: Source, make: Callable[[str, list[Node | str]], Node]) -> Iterator[Node]:
    """`make` builds a node from its label and children. Empty elements and function tags are dropped."""
    source = source.with_text(nfc(source.text))
    text = source.text
    title = _TITLE.match(text)
    at, found = title.end() if title else 0, False
    while (gap := _BETWEEN_TREES.match(text, at)) and (at := gap.end()) < len(text):
        tree, at = _tree_at(source, at, make)
        found = True
        if tree:
            yield tree
    if not found:
        raise FstlangError("this file holds no trees", source.name, TREE_HINT)


def _tree_at(source: Source, start: int, make: Callable[[str, list[Node | str]], Node]) -> tuple[Node | None, int]:
    open_nodes: list[tuple[str, list[Node | str]]] = []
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
            is_empty = not children or label == "-NONE-"
            tree = None if is_empty else make(label if is_tag and label else _bare(label or TOP), children)
            if not open_nodes:
                return tree, token.end()
            if tree:
                open_nodes[-1][1].append(tree)
    hint = "add the missing ); write a bracket in a word as -LRB- or -RRB-"
    raise FstlangError("this tree is not closed", source.span(start, start + 1), hint)
