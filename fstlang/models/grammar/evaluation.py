"""PARSEVAL: labelled precision, recall and F1, by the conventions of evalb with Collins's parameters."""

from collections import Counter
from dataclasses import dataclass
from itertools import accumulate

from fstlang.base.measures import Overlap, Share
from fstlang.io.treebanks import TOPS
from fstlang.models.grammar.trees import Tree

PUNCTUATION = frozenset({",", ":", "``", "''", "."})
SAME_AS = {"PRT": "ADVP"}


def _brackets(tree: Tree, positions: list[int]) -> Counter[tuple[str, int, int]]:
    found: Counter[tuple[str, int, int]] = Counter()

    def note(node: Tree, _children: list[None], start: int, end: int) -> None:
        is_tag = len(node.children) == 1 and isinstance(node.children[0], str)
        if not is_tag and node.label not in TOPS and positions[start] < positions[end]:
            found[SAME_AS.get(node.label, node.label), positions[start], positions[end]] += 1

    tree.fold(note, lambda _word, _position: None)
    return found


@dataclass
class Parseval:
    sentences: int = 0
    unparsed: int = 0
    exact: int = 0
    wanted: int = 0
    proposed: int = 0
    right: int = 0
    words: int = 0
    right_tags: int = 0

    def add(self, gold: Tree, guess: Tree | None) -> None:
        """A sentence without a parse counts, with all its brackets missed."""
        tagged = gold.tagged_words()
        positions = list(accumulate((tag not in PUNCTUATION for _, tag in tagged), initial=0))
        wanted = _brackets(gold, positions)
        self.sentences += 1
        self.wanted += wanted.total()
        self.words += positions[-1]
        if guess is None:
            self.unparsed += 1
            return
        # An entry such as "ice cream" is one leaf of the guess and two words of the treebank.
        leaves = guess.tagged_words()
        ends = accumulate((len(leaf.split()) for leaf, _ in leaves), initial=0)
        proposed = _brackets(guess, [positions[end] for end in ends])
        tags = [tag for leaf, tag in leaves for _ in leaf.split()]
        self.proposed += proposed.total()
        self.right += (wanted & proposed).total()
        self.exact += wanted == proposed
        self.right_tags += sum(a == b and a not in PUNCTUATION for (_, a), b in zip(tagged, tags, strict=True))

    @property
    def brackets(self) -> Overlap:
        return Overlap(self.right, self.proposed, self.wanted)

    @property
    def tags(self) -> Share:
        return Share(self.right_tags, self.words)
