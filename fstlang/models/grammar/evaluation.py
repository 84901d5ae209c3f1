"""PARSEVAL (Black et al. 1991): labelled precision, recall and F1, as evalb counts them with Collins's parameters.

Both trees must be of the same words. Comparing them takes linear time.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from fstlang.base.diagnostics import FstlangError
from fstlang.base.files import Files
from fstlang.base.measures import Overlap, Share
from fstlang.base.parallel import parallel_map
from fstlang.base.progress import announce
from fstlang.io.treebanks import TOPS, read_trees
from fstlang.models.evaluating import EvaluationOption, Evaluator, overlap_figures, percent
from fstlang.models.grammar.grammar import Grammar
from fstlang.models.grammar.limits import MAX_SENTENCE_WORDS
from fstlang.models.grammar.trees import Tree
from fstlang.models.results import Tables, named_figures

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


class Parseval(NamedTuple):
    """The scores of one sentence."""

    brackets: Overlap
    tags: Share
    is_exact: bool


def parseval(gold: Tree, guess: Tree | None) -> Parseval:
    """A sentence without a parse counts, with all its brackets missed."""
    tagged = gold.tagged_words()
    positions = list(accumulate((tag not in PUNCTUATION for _, tag in tagged), initial=0))
    wanted = _brackets(gold, positions)
    if guess is None:
        return Parseval(Overlap(0, 0, wanted.total()), Share(0, positions[-1]), is_exact=False)
    # An entry such as "ice cream" is one leaf of the guess and two words of the treebank.
    leaves = guess.tagged_words()
    ends = accumulate((len(leaf.split()) for leaf, _ in leaves), initial=0)
    found = _brackets(guess, [positions[end] for end in ends])
    tags = [tag for leaf, tag in leaves for _ in leaf.split()]
    right_tags = sum(a == b and a not in PUNCTUATION for (_, a), b in zip(tagged, tags, strict=True))
    brackets = Overlap((wanted & found).total(), found.total(), wanted.total())
    return Parseval(brackets, Share(right_tags, positions[-1]), is_exact=wanted == found)


def _evaluate(grammar: Grammar, data: Sequence[Path], files: Files, max_words: int, gold_tags: bool) -> Tables:
    trees = [tree for path in data for tree in read_trees(files.read(path), Tree)]
    if not (chosen := [tree for tree in trees if len(tree.words()) <= max_words]):
        raise FstlangError(f"no sentence has {max_words} words or fewer", hint="raise --max-words")
    known = set(grammar.tags)

    def guess(gold: Tree) -> Tree | None:
        tags = [tag if tag in known else None for _, tag in gold.tagged_words()] if gold_tags else None
        return next(grammar.chart(gold.words(), tags=tags).trees(), None)

    scores, unparsed = [], 0
    for gold, found in zip(chosen, parallel_map(guess, chosen), strict=True):
        scores.append(parseval(gold, found))
        unparsed += found is None
        announce(f"parsed {len(scores):,} of {len(chosen):,} sentences")
    counts = {"sentences": len(chosen), "too long": len(trees) - len(chosen), "without a parse": unparsed}
    brackets = overlap_figures(Overlap.summed(score.brackets for score in scores))
    exact = Share(sum(score.is_exact for score in scores), len(scores))
    tags = Share(sum(score.tags.right for score in scores), sum(score.tags.total for score in scores))
    shares = {"exact match": percent(exact.value), "tagging accuracy": percent(tags.value)}
    return named_figures({**counts, **brackets, **shares})


EVALUATOR = Evaluator(
    _evaluate,
    "DATA is a treebank in Penn's brackets. Prints labelled precision, recall and F1, counted as evalb does.",
    [
        EvaluationOption(
            "--max-words", "Leave out longer sentences.", (1, MAX_SENTENCE_WORDS), MAX_SENTENCE_WORDS, "N"
        ),
        EvaluationOption("--gold-tags", "Give the parser each word's tag from the treebank."),
    ],
)
