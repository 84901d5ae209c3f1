"""`fstlang ngrams`."""

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.opening import ModelOptions, checked_arguments
from fstlang.models.ngram.answering import NgramList
from fstlang.models.ngram.model import NgramModel
from fstlang.models.ngram.tables import grid_rows, listed_rows
from fstlang.models.results import Tables
from fstlang.output.table import Formatter


@click.command()
@options.model
@click.argument("words", nargs=-1, metavar="[WORD]...")
@click.option("--adjusted", "shown", flag_value="adjusted", help="With WORDs: the counts that smoothing leaves.")
@click.option("--probabilities", "shown", flag_value="probabilities", help="With WORDs: the probabilities.")
@click.option("--order", type=click.IntRange(1), metavar="N", help="Of N words, if not of the highest order that fits.")
@options.limit("List only the N commonest.")
@options.format_of(NgramList, Tables)
def ngrams(
    model: ModelOptions, words: tuple[str, ...], shown: str | None, order: int | None, limit: int | None, out: Formatter
) -> None:
    """Print an n-gram model's counts and probabilities.

    Without WORDs, a list, commonest first. With WORDs, a table with contexts down the side and words across the top.

    \b
      fstlang ngrams henry.fstl --limit 10
      fstlang ngrams henry.fstl I like college --adjusted
    """
    chosen = model.open(NgramModel)
    tokens = " ".join(checked_arguments(words)).split()
    if (order := order or min(chosen.order, max(len(tokens), 2) if tokens else chosen.order)) > chosen.order:
        raise click.BadParameter(f"{chosen.name} is of order {chosen.order}", param_hint="--order")
    if limit if tokens else shown:
        raise click.UsageError("--limit is for the list; --adjusted and --probabilities are for a table of WORDs")
    if tokens:
        grid = grid_rows(chosen, tokens, order, shown or "counts")
        out.print(Tables([grid], {"table": grid}))
    else:
        out.print(NgramList(listed_rows(chosen, order, limit)))
