"""`fstlang stem`."""

import re
from collections.abc import Callable
from functools import partial

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.opening import ModelOptions, TextOptions
from fstlang.fst.transducer import Transducer
from fstlang.io.lines import Input
from fstlang.models.machine.answering import Stems, WordLines
from fstlang.output.jobs import print_block, print_in_bulk
from fstlang.output.table import Formatter
from fstlang.text.analysis import Morphology
from fstlang.text.shipped import default_tokenizer, shipped_machine

_SIGN_OF_TEXT = re.compile(r'[^\S\n]|[.,;:!?"“”«»()…]')


@click.command()
@options.inputs
@click.option("--lemma", is_flag=True, help="Give the dictionary forms that a morphology finds.")
@click.option(
    "--model",
    "name",
    metavar="MODEL",
    help="The stemmer, or the morphology.  [default: porter; english for --lemma]",
)
@options.use
@options.tokenized
@options.best()
@options.format_of(Stems)
@options.input_encoding
def stem(
    source: Input,
    lemma: bool,
    name: str | None,
    model: ModelOptions,
    text: TextOptions,
    best: int | None,
    out: Formatter,
) -> None:
    """Cut words to their stems. With no INPUT, read them from standard input, one a line.

    An input with several words or with punctuation is running text, and gives the best stem of each token.

    \b
      fstlang stem ponies relational
      fstlang stem --lemma geese
    """
    if model.use and not name:
        raise click.UsageError("--use picks a definition of the file that --model names")
    machine = model.named(name).open(Transducer) if name else shipped_machine("english" if lemma else "porter")
    stems_of = partial(_lemmas, Morphology(machine)) if lemma else machine.generator.texts

    def answer(line: str) -> str:
        return out(Stems(line, _stems(line, stems_of, best, text.tokenized)))

    for block in source.text_blocks():
        if out.takes(WordLines) and not lemma and not _SIGN_OF_TEXT.search(block.text):
            print_in_bulk(source, block, answer, out.encoded(WordLines(machine.generator, block.text, best)))
        else:
            print_block(source, block, answer)


def _lemmas(morphology: Morphology, word: str, best: int | None) -> list[str]:
    return list(dict.fromkeys(analysis.lemma for analysis in morphology.analyses(word) if analysis.lemma))[:best]


def _stems(line: str, stems_of: Callable[[str, int | None], list[str]], best: int | None, tokenized: bool) -> list[str]:
    is_raw_text = not tokenized and _SIGN_OF_TEXT.search(line.strip())
    words = (default_tokenizer().lines(line) if is_raw_text else line).split()
    if len(words) < 2:
        return stems_of(line.strip(), best)
    return [" ".join([(stems_of(word, 1) or [word])[0] or word for word in words])]
