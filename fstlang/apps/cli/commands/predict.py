"""`fstlang predict`."""

from functools import partial

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.opening import ModelOptions, TextOptions
from fstlang.io.lines import Input
from fstlang.models.ngram.answering import predictions
from fstlang.models.ngram.model import NgramModel
from fstlang.models.results import Tables
from fstlang.output.jobs import print_each
from fstlang.output.table import Formatter


@click.command()
@options.model
@options.inputs
@options.best(5)
@options.tokenized
@options.format_of(Tables)
@options.input_encoding
def predict(model: ModelOptions, source: Input, best: int, text: TextOptions, out: Formatter) -> None:
    """Give the likeliest words to follow a sentence's beginning.

    </s> is the end of the sentence. With no INPUT, read standard input, one beginning a line.

    \b
      fstlang predict sam.fstl "I am"
    """
    print_each(partial(predictions, model.open(NgramModel), best, text.tokenized), out, source)
