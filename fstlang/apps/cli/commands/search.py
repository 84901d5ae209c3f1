"""`fstlang search`."""

from collections.abc import Iterator

import click

from fstlang.apps.cli.common import open_as, show_warnings
from fstlang.apps.cli.options import format_option, input_encoding_option, inputs_argument, model_options, text_options
from fstlang.apps.cli.running_text import blocks_of, sentence_batches
from fstlang.apps.cli.streams import Block, checked_arguments, emit, json_line, tsv_line
from fstlang.base.diagnostics import printable, render
from fstlang.base.settings import CompileSettings
from fstlang.fst.transducer import Transducer
from fstlang.text.search import TextSearch
from fstlang.text.units import Token

CONTEXT = 30

Found = tuple[Token, str, int]  # a match, a text that holds it, and that text's offset


@click.command()
@model_options
@inputs_argument
@click.option("-e", "--expression", is_flag=True, help="MODEL is an expression of the language, not a file.")
@click.option("--tokens", is_flag=True, help="Match whole tokens of a sentence, with one space between each two.")
@text_options
@click.option("--count", is_flag=True, help="Print only the number of matches.")
@format_option()
@input_encoding_option
def search(
    model: str,
    use: str | None,
    settings: CompileSettings,
    inputs: tuple[str, ...],
    expression: bool,
    tokens: bool,
    tokenized: bool,
    tokenizer: str | None,
    wrapped: bool,
    count: bool,
    output_format: str,
    input_encoding: str,
) -> None:
    """Find the strings of a machine's surface side in text. With no INPUT, read standard input.

    A terminal shows each match in its context; a pipe gets its start, its end and its text.

    \b
      fstlang search -e 're"colou?r"' < essay.txt
      fstlang search tokens --use Url < mail.txt
      fstlang search --tokens -e '"the " [a-z]+ " of"' < essay.txt
    """
    pattern = _compiled(model) if expression else TextSearch(open_as(Transducer, model, use, settings).table)
    if tokens or tokenized or tokenizer or wrapped:
        batches: Iterator[list[Found]] = (
            [(match, text, words[0].start) for text, words in batch for match in pattern.in_tokens(words)]
            for batch in sentence_batches(
                inputs, input_encoding, tokenized=tokenized, tokenizer=tokenizer, wrapped=wrapped
            )
        )
    else:
        batches = (_in_letters(pattern, block) for block in blocks_of(inputs, input_encoding))
    if count:
        total = sum(map(len, batches))
        return emit(json_line({"count": total}) if output_format == "json" else f"{total}\n")
    for batch in batches:
        emit("".join(_shown(*found, output_format) for found in batch))
    return None


def _compiled(expression: str) -> TextSearch:
    from fstlang.workbench.searching import pattern_for

    pattern, warnings = pattern_for(checked_arguments([expression])[0])
    show_warnings(render(warnings))
    return pattern


def _in_letters(pattern: TextSearch, block: Block) -> list[Found]:
    offset, matches = block.start, pattern.in_letters(block.text)
    return [(Token(text, offset + start, offset + end), block.text, offset) for text, start, end in matches]


def _shown(match: Token, text: str, offset: int, output_format: str) -> str:
    if output_format == "json":
        return json_line(match._asdict())
    if output_format == "tsv":
        return tsv_line(str(match.start), str(match.end), match.text)
    start, end = match.start - offset, match.end - offset
    before = text[max(start - CONTEXT, 0) : start].rpartition("\n")[2]
    after = text[end : end + CONTEXT].partition("\n")[0]
    return printable(f"{before:>{CONTEXT}}[{text[start:end]}]{after}".replace("\n", " ")) + "\n"
