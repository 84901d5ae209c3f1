"""`fstlang score`."""

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.opening import ModelOptions, TextOptions
from fstlang.io.lines import Input
from fstlang.models.ngram.answering import LineScores
from fstlang.models.ngram.model import NgramModel
from fstlang.output.table import Formatter


@click.command()
@options.model
@options.inputs
@options.tokenized
@click.option("--explain", is_flag=True, help="Show what each token adds, and the length of the n-gram that gave it.")
@options.format_of(LineScores)
@options.input_encoding
def score(model: ModelOptions, source: Input, text: TextOptions, explain: bool, out: Formatter) -> None:
    """Give the log10 probability of text under an n-gram model. With no INPUT, read standard input, one a line.

    \b
      fstlang score sam.fstl "I am Sam"
      fstlang score model.arpa --tokenized < sentences.txt
    """
    ngrams = model.open(NgramModel)
    for block in source.text_blocks():
        out.print(LineScores(ngrams, block.text, tokenized=text.tokenized, is_explained=explain))
