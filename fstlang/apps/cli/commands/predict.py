"""`fstlang predict`."""

import click

from fstlang.apps.cli.common import open_as
from fstlang.apps.cli.options import (
    best_option,
    format_option,
    input_encoding_option,
    inputs_argument,
    model_options,
    tokenized_option,
)
from fstlang.apps.cli.reports import table_text
from fstlang.apps.cli.streams import emit, input_batches, json_line
from fstlang.apps.cli.words import NO_RESULT
from fstlang.base.settings import CompileSettings
from fstlang.models.ngram.model import NgramModel


@click.command()
@model_options
@inputs_argument
@best_option(5)
@tokenized_option
@format_option()
@input_encoding_option
def predict(
    model: str,
    use: str | None,
    settings: CompileSettings,
    inputs: tuple[str, ...],
    best: int,
    tokenized: bool,
    output_format: str,
    input_encoding: str,
) -> None:
    """Give the likeliest words to follow a sentence's beginning.

    </s> is the end of the sentence. With no INPUT, read standard input, one beginning a line.

    \b
      fstlang predict sam.fstl "I am"
    """
    ngrams = open_as(NgramModel, model, use, settings)
    for batch in input_batches(inputs, input_encoding):
        for line in batch:
            found = [(word, f"{chance:.6g}") for word, chance in ngrams.predict(line, best, tokenized=tokenized)]
            if output_format == "json":
                emit(json_line({"input": line, "results": [{"output": w, "probability": float(p)} for w, p in found]}))
            else:
                emit(table_text([[line, *result] for result in found] or [[line, NO_RESULT]], output_format))
