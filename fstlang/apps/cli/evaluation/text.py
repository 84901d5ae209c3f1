"""`fstlang evaluate` for tokenizers, n-gram models and spellers."""

from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from fstlang.apps.cli.common import showing_progress
from fstlang.apps.cli.options import (
    data_argument,
    format_option,
    input_encoding_option,
    tokenized_option,
    wrapped_option,
)
from fstlang.apps.cli.reports import overlap_figures, show_figures
from fstlang.base.diagnostics import placed
from fstlang.base.files import Files

if TYPE_CHECKING:
    from fstlang.models.ngram.model import NgramModel
    from fstlang.models.speller.speller import Speller
    from fstlang.text.tokenizer import Tokenizer


@click.command()
@data_argument
@format_option()
@input_encoding_option
@click.pass_obj
def evaluate_tokenizer(tokenizer: "Tokenizer", data: tuple[Path, ...], output_format: str, input_encoding: str) -> None:
    """DATA is a treebank in CoNLL-U. Tokens are measured within its sentences, and sentences within its paragraphs."""
    from fstlang.models.tokenizer.evaluation import gold_paragraphs, sentence_overlap, token_overlap

    paragraphs = [paragraph for path in data for paragraph in gold_paragraphs(Files(input_encoding).read(path))]
    figures: dict[str, float] = {}
    for unit, measure in (("token", token_overlap), ("sentence", sentence_overlap)):
        with showing_progress():
            found = measure(tokenizer, paragraphs)
        figures |= {f"{unit}s": found.wanted, **overlap_figures(found, f"{unit} ")}
    show_figures(figures, output_format)


@click.command()
@data_argument
@tokenized_option
@wrapped_option
@format_option()
@input_encoding_option
@click.pass_obj
def evaluate_ngram(
    model: "NgramModel", data: tuple[Path, ...], tokenized: bool, wrapped: bool, output_format: str, input_encoding: str
) -> None:
    """DATA is text, or a treebank in CoNLL-U. Gives the perplexity over all tokens and sentence ends."""
    from fstlang.models.ngram.corpus import sentences_in

    sources = map(Files(input_encoding).read, data)
    texts = (
        sentences_in(source, tokenized=tokenized, tokenizer=None if tokenized else model.splitter, wrapped=wrapped)
        for source in sources
    )
    with showing_progress():
        found = model.evaluate(chain.from_iterable(texts))
    with placed(str(data[0])):
        figures = {"sentences": found.sentences, "tokens": found.tokens, "unknown tokens": found.unknown}
        show_figures(
            {**figures, "log10 probability": found.log_probability, "perplexity": found.perplexity}, output_format
        )


@click.command()
@data_argument
@click.option("--clean", is_flag=True, help="DATA is text without mistakes; count the false alarms.")
@tokenized_option
@format_option()
@input_encoding_option
@click.pass_obj
def evaluate_speller(
    speller: "Speller", data: tuple[Path, ...], clean: bool, tokenized: bool, output_format: str, input_encoding: str
) -> None:
    """DATA is a table of misspellings and their corrections. Gives how often the suggestions are right."""
    from fstlang.models.speller.evaluation import accuracy, false_alarms
    from fstlang.models.speller.mistake_table import read_misspellings

    sources = map(Files(input_encoding).read, data)
    with showing_progress(), placed(str(data[0])):
        if clean:
            lines = (line for source in sources for line in source.text.split("\n"))
            figures = false_alarms(speller, lines, tokenized=tokenized)
        else:
            figures = accuracy(speller, [row for source in sources for row in read_misspellings(source)])
    show_figures(figures, output_format)
