"""`fstlang sample`."""

from itertools import islice

import click

from fstlang.apps.cli.common import open_as
from fstlang.apps.cli.options import format_option, limit_option, model_options
from fstlang.apps.cli.reports import listed_line
from fstlang.apps.cli.streams import checked_arguments, emit
from fstlang.base.settings import CompileSettings
from fstlang.models.ngram.model import NgramModel


@click.command()
@model_options
@click.argument("beginning", default="")
@limit_option("List N sentences.", 5)
@click.option("--seed", type=int, metavar="N", help="The same seed gives the same sentences.")
@format_option()
def sample(
    model: str,
    use: str | None,
    settings: CompileSettings,
    beginning: str,
    limit: int,
    seed: int | None,
    output_format: str,
) -> None:
    """Draw random sentences from an n-gram model.

    \b
      fstlang sample sam.fstl --limit 10
      fstlang sample sam.fstl "I do"
    """
    ngrams = open_as(NgramModel, model, use, settings)
    for words in islice(ngrams.samples(seed, checked_arguments([beginning])[0]), limit):
        emit(listed_line(" ".join(words), output_format))
