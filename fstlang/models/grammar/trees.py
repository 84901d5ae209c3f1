"""Trees. Nothing here recurses, since a tree may be far deeper than Python's stack."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar, cast

from fstlang.base.host import public
from fstlang.io.treebanks import escaped
from fstlang.models.grammar.figures import TreeLayout, branch_layout, tree_art, tree_figure, word_layout
from fstlang.models.grammar.rules.features import NO_FEATURES, FeatureStructure
from fstlang.models.grammar.rules.printing import features_text, value_text

Result = TypeVar("Result")


@public
class Tree:
    """A constituent. Its children are trees and words. `str` gives one line of Penn brackets."""

    __slots__ = ("children", "features", "label")
    shows_features = False

    def __init__(self, label: str, children: Sequence[Tree | str], features: FeatureStructure = NO_FEATURES) -> None:
        self.label = label
        self.children = tuple(children)
        self.features = features

    def walk(self) -> Iterator[Tree | str]:
        """Every tree and word, parents first and from left to right."""
        pending: list[Tree | str] = [self]
        while pending:
            yield (node := pending.pop())
            if isinstance(node, Tree):
                pending += node.children[::-1]

    def fold(
        self, combine: Callable[[Tree, list[Result], int, int], Result], leaf: Callable[[str, int], Result]
    ) -> Result:
        """Work upward: `leaf(word, position)`, then `combine(tree, its children's results, start, end)`."""
        pending: list[tuple[Tree, list[Result], int]] = [(self, [], 0)]
        position = 0
        while True:
            tree, results, start = pending[-1]
            if len(results) == len(tree.children):
                pending.pop()
                result = combine(tree, results, start, position)
                if not pending:
                    return result
                pending[-1][1].append(result)
            elif isinstance(child := tree.children[len(results)], Tree):
                pending.append((child, [], position))
            else:
                results.append(leaf(child, position))
                position += 1

    def words(self) -> list[str]:
        """Its leaves, from left to right."""
        return [node for node in self.walk() if isinstance(node, str)]

    def tagged_words(self) -> list[tuple[str, str]]:
        """Each word with the label right above it."""
        found: list[tuple[str, str]] = []
        pending: list[tuple[Tree | str, str]] = [(self, "")]
        while pending:
            node, above = pending.pop()
            if isinstance(node, str):
                found.append((node, above))
            else:
                pending += [(child, node.label) for child in reversed(node.children)]
        return found

    def full_label(self) -> str:
        """The label with its features, as in `NP[num=sg]`."""
        return self.label + features_text(self.features, ",")

    def brackets(self, *, features: bool = False) -> str:
        """One line of Penn brackets."""
        features |= self.shows_features
        pieces: list[str] = []
        pending: list[Tree | str | None] = [self]
        while pending:
            node = pending.pop()
            if node is None:
                pieces.append(")")
            elif isinstance(node, str):
                pieces.append(" " + escaped(node))
            else:
                pieces.append(" (" + escaped(node.full_label() if features else node.label))
                pending.append(None)
                pending += node.children[::-1]
        return "".join(pieces)[1:]

    def art(self, *, features: bool = False, width: int | None = None) -> str:
        """Drawn with line characters; as an outline if it would be wider than `width`."""
        return tree_art(layout_of(self, features), width)

    def svg(self, *, features: bool = False) -> str:
        """Drawn as a picture."""
        return tree_figure(layout_of(self, features)).svg()

    def _repr_svg_(self) -> str:
        return self.svg()

    def as_json(self) -> dict[str, object]:
        """Nested dictionaries of `label`, `children` and, if there are any, `features`."""

        def node(tree: Tree, children: list[object], _start: int, _end: int) -> object:
            features = {name: value_text(value) for name, value in tree.features.pairs}
            return {"label": tree.label, **({"features": features} if features else {}), "children": children}

        return cast(dict[str, object], self.fold(node, lambda word, _: word))

    def _shape(self) -> tuple[object, ...]:
        return tuple(n if isinstance(n, str) else (n.label, n.features, len(n.children)) for n in self.walk())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and self._shape() == other._shape()

    def __hash__(self) -> int:
        return hash(self._shape())

    def __str__(self) -> str:
        return self.brackets()

    __repr__ = __str__


def layout_of(tree: Tree, features: bool = False) -> TreeLayout:
    def branch(node: Tree, children: list[TreeLayout], _start: int, _end: int) -> TreeLayout:
        return branch_layout(node.full_label() if features or tree.shows_features else node.label, children)

    return tree.fold(branch, lambda word, _: word_layout(word))
