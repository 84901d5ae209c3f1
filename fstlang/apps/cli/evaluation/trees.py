"""`fstlang evaluate` for a sentence grammar."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from fstlang.apps.cli.common import showing_progress
from fstlang.apps.cli.options import data_argument, format_option, input_encoding_option
from fstlang.apps.cli.reports import overlap_figures, percent, show_figures
from fstlang.base.diagnostics import FstlangError
from fstlang.base.files import Files
from fstlang.base.measures import Share
from fstlang.base.progress import announce
from fstlang.models.grammar.limits import MAX_SENTENCE_WORDS

if TYPE_CHECKING:
    from fstlang.models.grammar.grammar import Grammar


@click.command()
@data_argument
@click.option(
    "--max-words",
    type=click.IntRange(1, MAX_SENTENCE_WORDS),
    default=MAX_SENTENCE_WORDS,
    metavar="N",
    help="Leave out longer sentences.",
)
@click.option("--gold-tags", is_flag=True, help="Give the parser each word's tag from the treebank.")
@format_option()
@input_encoding_option
@click.pass_obj
def evaluate_trees(
    grammar: Grammar,
    data: tuple[Path, ...],
    max_words: int,
    gold_tags: bool,
    output_format: str,
    input_encoding: str,
) -> None:
    """DATA is a treebank in Penn's brackets. Prints labelled precision, recall and F1, counted as evalb does."""
    from fstlang.base.parallel import parallel_map
    from fstlang.io.treebanks import read_trees
    from fstlang.models.grammar.evaluation import Parseval
    from fstlang.models.grammar.trees import Tree

    trees = [tree for path in data for tree in read_trees(Files(input_encoding).read(path), Tree)]
    if not (chosen := [tree for tree in trees if len(tree.words()) <= max_words]):
        raise FstlangError(f"no sentence has {max_words} words or fewer", hint="raise --max-words")
    known = set(grammar.tags)

    def guess(gold: Tree) -> Tree | None:
        tags = [tag if tag in known else None for _, tag in gold.tagged_words()] if gold_tags else None
        return next(grammar.chart(gold.words(), tags=tags).trees(), None)

    scores = Parseval()
    with showing_progress():
        for gold, found in zip(chosen, parallel_map(guess, chosen), strict=True):
            scores.add(gold, found)
            announce(f"parsed {scores.sentences:,} of {len(chosen):,} sentences")
    shares = {
        **overlap_figures(scores.brackets),
        "exact match": percent(Share(scores.exact, scores.sentences).value),
        "tagging accuracy": percent(scores.tags.value),
    }
    counts = {"sentences": scores.sentences, "too long": len(trees) - len(chosen), "without a parse": scores.unparsed}
    show_figures({**counts, **shares}, output_format)
