"""`fstlang tokenize`."""

from functools import partial

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.opening import TextOptions, tokenizer_named
from fstlang.io.lines import Input
from fstlang.io.running_text import sentence_batches
from fstlang.models.tokenizer.answering import TokenizedText, TokenLines
from fstlang.output.table import Formatter
from fstlang.text.units import Sentence


@click.command()
@options.inputs
@options.tokenizer
@options.wrapped
@click.option("--fold-case", is_flag=True, help="Fold capitals to small letters.")
@click.option("--no-punctuation", is_flag=True, help="Leave out punctuation.")
@click.option("--no-stop-words", is_flag=True, help="Leave out the stop words that the rules list.")
@click.option(
    "--offsets", is_flag=True, help="One token a line, with its start and end; an empty line ends a sentence."
)
@options.format_of(TokenizedText)
@options.input_encoding
def tokenize(
    source: Input,
    text: TextOptions,
    fold_case: bool,
    no_punctuation: bool,
    no_stop_words: bool,
    offsets: bool,
    out: Formatter,
) -> None:
    """Split text into sentences and tokens. Each sentence gets a line, with spaces between its tokens.

    With no INPUT, read standard input. The rules are those of the shipped grammar `tokens`.

    \b
      fstlang tokenize "Dr. Lee couldn't come. We waited."
      fstlang tokenize --wrapped --fold-case < novel.txt
    """
    tokenizer = tokenizer_named(text.tokenizer)
    if out.takes(TokenLines) and not (text.wrapped or no_punctuation or no_stop_words or offsets):
        for block in source.text_blocks():
            out.print(TokenLines(tokenizer, block.text, fold_case))
        return
    kept = partial(
        tokenizer.filtered, fold_case=fold_case, punctuation=not no_punctuation, stop_words=not no_stop_words
    )
    for batch in sentence_batches(source, tokenizer, wrapped=text.wrapped):
        out.print(TokenizedText([Sentence(written, kept(tokens)) for written, tokens in batch], offsets))
