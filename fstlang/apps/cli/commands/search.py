"""`fstlang search`."""

from typing import TYPE_CHECKING

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.opening import ModelOptions, TextOptions, checked_arguments
from fstlang.base.diagnostics import render
from fstlang.fst.transducer import Transducer
from fstlang.io.lines import Input, InputBlock
from fstlang.io.running_text import sentence_batches
from fstlang.models.results import Matches, Tables
from fstlang.output.messages import show_warnings
from fstlang.output.table import Formatter
from fstlang.text.search import TextSearch
from fstlang.text.units import Token

if TYPE_CHECKING:
    from fstlang.workbench.token_search import TokenSearch


@click.command()
@options.model
@options.inputs
@click.option("-e", "--expression", is_flag=True, help="MODEL is an expression or a token pattern, not a file.")
@click.option("--tokens", is_flag=True, help="Match whole tokens of a sentence, with one space between each two.")
@options.text
@click.option("--count", is_flag=True, help="Print only the number of matches.")
@options.format_of(Matches)
@options.input_encoding
def search(
    model: ModelOptions, source: Input, expression: bool, tokens: bool, text: TextOptions, count: bool, out: Formatter
) -> None:
    """Find the strings of a machine's surface side in text. With no INPUT, read standard input.

    A terminal shows each match in its context; a pipe gets its start, its end and its text.

    \b
      fstlang search -e 're"colou?r"' < essay.txt
      fstlang search tokens --use Url < mail.txt
      fstlang search --tokens -e '"the " [a-z]+ " of"' < essay.txt
      fstlang search -e '<a> (<.*>) <man>' < essay.txt
    """
    machine = None if expression else model.open(Transducer)
    pattern = TextSearch(machine.table) if machine else _compiled(model.name)
    if not isinstance(pattern, TextSearch):
        batches = (
            Matches([(m, batch[at][0], batch[at][1][0].start) for at, m in pattern.matches([w for _, w in batch])])
            for batch in sentence_batches(source, text.open_tokenizer(), wrapped=text.wrapped)
        )
    elif tokens or text.are_given:
        batches = (
            Matches([(match, line, words[0].start) for line, words in batch for match in pattern.in_tokens(words)])
            for batch in sentence_batches(source, text.open_tokenizer(machine), wrapped=text.wrapped)
        )
    else:
        batches = (_in_letters(pattern, block) for block in source.text_blocks())
    if count:
        total = sum(len(batch.matches) for batch in batches)
        out.print(Tables([f"{total}\n"], {"count": total}))
    else:
        for batch in batches:
            out.print(batch)


def _compiled(expression: str) -> "TextSearch | TokenSearch":
    from fstlang.workbench.searching import pattern_for
    from fstlang.workbench.token_search import TokenSearch, is_token_pattern

    if is_token_pattern(checked_arguments([expression])[0]):
        return TokenSearch(expression)
    pattern, warnings = pattern_for(expression)
    show_warnings(render(warnings))
    return pattern


def _in_letters(pattern: TextSearch, block: InputBlock) -> Matches:
    offset, matches = block.start, pattern.in_letters(block.text)
    return Matches([(Token(text, offset + start, offset + end), block.text, offset) for text, start, end in matches])
