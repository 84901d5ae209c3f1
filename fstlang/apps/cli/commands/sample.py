"""`fstlang sample`."""

from itertools import islice

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.opening import ModelOptions, checked_arguments
from fstlang.models.ngram.model import NgramModel
from fstlang.models.results import SampleSentence
from fstlang.output.table import Formatter


@click.command()
@options.model
@click.argument("beginning", default="")
@options.limit("List N sentences.", 5)
@click.option("--seed", type=int, metavar="N", help="The same seed gives the same sentences.")
@options.format_of(SampleSentence)
def sample(model: ModelOptions, beginning: str, limit: int, seed: int | None, out: Formatter) -> None:
    """Draw random sentences from an n-gram model.

    \b
      fstlang sample sam.fstl --limit 10
      fstlang sample sam.fstl "I do"
    """
    for words in islice(model.open(NgramModel).samples(seed, checked_arguments([beginning])[0]), limit):
        out.print(SampleSentence(" ".join(words)))
