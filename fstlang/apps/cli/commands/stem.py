"""`fstlang stem`."""

import re
from collections.abc import Callable
from functools import partial

import click

from fstlang.apps.cli.common import open_as
from fstlang.apps.cli.options import (
    best_option,
    format_option,
    input_encoding_option,
    inputs_argument,
    tokenized_option,
    use_option,
)
from fstlang.apps.cli.running_text import blocks_of
from fstlang.apps.cli.streams import answer_each_line, answer_in_bulk, json_line, tsv_line
from fstlang.apps.cli.words import NO_RESULT
from fstlang.base.diagnostics import printable
from fstlang.base.settings import DEFAULT_SETTINGS
from fstlang.fst.lookup.lookup import Layout
from fstlang.fst.transducer import Transducer
from fstlang.text.analysis import Morphology
from fstlang.text.shipped import default_tokenizer, shipped_machine

_SIGN_OF_TEXT = re.compile(r'[^\S\n]|[.,;:!?"“”«»()…]')


@click.command()
@inputs_argument
@click.option("--lemma", is_flag=True, help="Give the dictionary forms that a morphology finds.")
@click.option(
    "--model",
    metavar="MODEL",
    help="The stemmer, or the morphology.  [default: porter; english for --lemma]",
)
@use_option
@tokenized_option
@best_option()
@format_option()
@input_encoding_option
def stem(
    inputs: tuple[str, ...],
    lemma: bool,
    model: str | None,
    use: str | None,
    tokenized: bool,
    best: int | None,
    output_format: str,
    input_encoding: str,
) -> None:
    """Cut words to their stems. With no INPUT, read them from standard input, one a line.

    An input with several words or with punctuation is running text, and gives the best stem of each token.

    \b
      fstlang stem ponies relational
      fstlang stem --lemma geese
    """
    if use and not model:
        raise click.UsageError("--use picks a definition of the file that --model names")
    machine = (
        open_as(Transducer, model, use, DEFAULT_SETTINGS)
        if model
        else shipped_machine("english" if lemma else "porter")
    )
    stems_of = partial(_lemmas, Morphology(machine)) if lemma else machine.generator.texts
    is_plain = output_format == "tsv" and not lemma

    def answer(line: str) -> str:
        return _shown(line, _stems(line, stems_of, best, tokenized), output_format)

    for block in blocks_of(inputs, input_encoding):
        if is_plain and not _SIGN_OF_TEXT.search(block.text):
            layout = Layout(NO_RESULT + "\n")
            answer_in_bulk(block, machine.generator.answer_lines(block.text.encode(), layout, best), answer)
        else:
            answer_each_line(block, answer)


def _lemmas(morphology: Morphology, word: str, best: int | None) -> list[str]:
    return list(dict.fromkeys(analysis.lemma for analysis in morphology.analyses(word) if analysis.lemma))[:best]


def _stems(line: str, stems_of: Callable[[str, int | None], list[str]], best: int | None, tokenized: bool) -> list[str]:
    is_raw_text = not tokenized and _SIGN_OF_TEXT.search(line.strip())
    words = (default_tokenizer().lines(line) if is_raw_text else line).split()
    if len(words) < 2:
        return stems_of(line.strip(), best)
    return [" ".join([(stems_of(word, 1) or [word])[0] or word for word in words])]


def _shown(line: str, stems: list[str], output_format: str) -> str:
    if output_format == "json":
        return json_line({"input": line, "results": [{"output": stem} for stem in stems]})
    if output_format == "text":
        return printable(f"{line} → {', '.join(stems) if stems else 'no result'}") + "\n"
    return "".join(tsv_line(line, stem) for stem in stems or [NO_RESULT])
