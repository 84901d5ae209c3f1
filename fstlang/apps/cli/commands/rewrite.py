"""`fstlang rewrite`."""

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.opening import ModelOptions
from fstlang.base.rewritten import Rewritten
from fstlang.fst.transducer import Transducer
from fstlang.io.lines import Input
from fstlang.output.jobs import print_block
from fstlang.output.table import Formatter


@click.command()
@options.model
@options.inputs
@click.option("--inverse", is_flag=True, help="Match the lower side and write the upper, as parse does.")
@click.option(
    "--words/--no-words", default=None, help="Let no match begin or end inside a word. By default the machine decides."
)
@options.format_of(Rewritten)
@options.input_encoding
def rewrite(model: ModelOptions, source: Input, inverse: bool, words: bool | None, out: Formatter) -> None:
    """Replace the leftmost longest matches of a machine in text. All else is copied.

    With no INPUT, each line of standard input is rewritten. --format json gives the offsets.

    \b
      fstlang rewrite numbers "It cost $3.50 on May 21, 1999."
      fstlang rewrite numbers --inverse < transcript.txt
    """
    rewriting = model.open(Transducer).rewriting("lower" if inverse else "upper", words)
    for block in source.text_blocks() if source.arguments is None else source.word_blocks():
        print_block(source, block, lambda line: out(rewriting(line)))
