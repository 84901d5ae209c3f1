"""`fstlang correct`."""

from itertools import count

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.opening import ModelOptions, TextOptions
from fstlang.io.lines import Input
from fstlang.models.speller.answering import SUGGESTED, CorrectedText, NonWords, Suggestions, correction_of
from fstlang.models.speller.limits import MAX_SUGGESTIONS
from fstlang.models.speller.speller import Speller
from fstlang.output.jobs import print_block
from fstlang.output.table import Formatter


@click.command()
@options.model
@options.inputs
@options.best(SUGGESTED, MAX_SUGGESTIONS)
@click.option("--explain", is_flag=True, help="Show each candidate's channel and prior, and why a non-word stays.")
@click.option("--detect", is_flag=True, help="Only list the non-words, each with its line and column.")
@options.tokenized
@options.format_of(Suggestions, CorrectedText, NonWords)
@options.input_encoding
def correct(
    model: ModelOptions, source: Input, best: int, explain: bool, detect: bool, text: TextOptions, out: Formatter
) -> None:
    """Correct spelling. With no INPUT, read standard input, one word or one text a line.

    A word alone gives its suggestions, best first, each with its cost; a right word gives itself.
    A text gives the text with its mistakes corrected; --format plain prints nothing else.

    \b
      fstlang correct english recieve
      fstlang correct speller.fstl acress
      fstlang correct speller.fstl "A peace of caek"
      fstlang correct speller.fstl --format plain < draft.txt > fair.txt
    """
    options.one_of(detect=detect, explain=explain, **{f"format {out.name}": not out.takes(Suggestions)})
    speller = model.open(Speller)

    def answer(line: str) -> str:
        if detect:
            return out(NonWords(line, next(numbers), speller.non_words(line, tokenized=text.tokenized)))
        if not out.takes(Suggestions):
            return out(CorrectedText(line, speller.corrections(line, tokenized=text.tokenized), best))
        return out(correction_of(speller, line, best, tokenized=text.tokenized, is_explained=explain))

    numbers = count(1)
    for block in source.text_blocks():
        numbers = count(block.line) if block.line else numbers
        print_block(source, block, answer)
