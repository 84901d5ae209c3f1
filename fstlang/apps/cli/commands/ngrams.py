"""`fstlang ngrams`."""

from itertools import islice

import click

from fstlang.apps.cli.common import open_as
from fstlang.apps.cli.options import format_option, limit_option, model_options
from fstlang.apps.cli.reports import table_text
from fstlang.apps.cli.streams import checked_arguments, emit, json_line
from fstlang.base.settings import CompileSettings
from fstlang.models.ngram.model import NgramModel
from fstlang.models.ngram.tables import grid_rows, listed_rows, number_text

HEADINGS = ["n-gram", "count", "adjusted count", "probability"]
ROWS_AT_ONCE = 10_000


@click.command()
@model_options
@click.argument("words", nargs=-1, metavar="[WORD]...")
@click.option("--adjusted", "shown", flag_value="adjusted", help="With WORDs: the counts that smoothing leaves.")
@click.option("--probabilities", "shown", flag_value="probabilities", help="With WORDs: the probabilities.")
@click.option("--order", type=click.IntRange(1), metavar="N", help="Of N words, if not of the highest order that fits.")
@limit_option("List only the N commonest.")
@format_option()
def ngrams(
    model: str,
    use: str | None,
    settings: CompileSettings,
    words: tuple[str, ...],
    shown: str | None,
    order: int | None,
    limit: int | None,
    output_format: str,
) -> None:
    """Print an n-gram model's counts and probabilities.

    Without WORDs, a list, commonest first. With WORDs, a table with contexts down the side and words across the top.

    \b
      fstlang ngrams henry.fstl --limit 10
      fstlang ngrams henry.fstl I like college --adjusted
    """
    chosen = open_as(NgramModel, model, use, settings)
    tokens = " ".join(checked_arguments(words)).split()
    if (order := order or min(chosen.order, max(len(tokens), 2) if tokens else chosen.order)) > chosen.order:
        raise click.BadParameter(f"{chosen.name} is of order {chosen.order}", param_hint="--order")
    if limit if tokens else shown:
        raise click.UsageError("--limit is for the list; --adjusted and --probabilities are for a table of WORDs")
    if tokens:
        grid = grid_rows(chosen, tokens, order, shown or "counts")
        return emit(json_line({"table": grid}) if output_format == "json" else table_text(grid, output_format))
    rows = listed_rows(chosen, order, limit)
    while batch := list(islice(rows, None if output_format == "text" else ROWS_AT_ONCE)):
        if output_format == "json":
            emit("".join(json_line(dict(zip(HEADINGS, row, strict=True))) for row in batch))
        else:
            cells = [[text, *map(number_text, numbers)] for text, *numbers in batch]
            emit(table_text([HEADINGS] * (output_format == "text") + cells, output_format))
    return None
