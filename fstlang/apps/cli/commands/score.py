"""`fstlang score`."""

from math import inf

import click

from fstlang.apps.cli.common import open_as
from fstlang.apps.cli.options import (
    format_option,
    input_encoding_option,
    inputs_argument,
    model_options,
    tokenized_option,
)
from fstlang.apps.cli.reports import finite, table_text
from fstlang.apps.cli.running_text import blocks_of
from fstlang.apps.cli.streams import emit, json_line, tsv_line
from fstlang.base.diagnostics import printable
from fstlang.base.settings import CompileSettings
from fstlang.models.ngram.model import NgramModel, WordScore


@click.command()
@model_options
@inputs_argument
@tokenized_option
@click.option("--explain", is_flag=True, help="Show what each token adds, and the length of the n-gram that gave it.")
@format_option()
@input_encoding_option
def score(
    model: str,
    use: str | None,
    settings: CompileSettings,
    inputs: tuple[str, ...],
    tokenized: bool,
    explain: bool,
    output_format: str,
    input_encoding: str,
) -> None:
    """Give the log10 probability of text under an n-gram model. With no INPUT, read standard input, one a line.

    \b
      fstlang score sam.fstl "I am Sam"
      fstlang score model.arpa --tokenized < sentences.txt
    """
    ngrams = open_as(NgramModel, model, use, settings)
    for block in blocks_of(inputs, input_encoding):
        lines = block.lines
        scores = ngrams.score_lines(block.text)[:, 0].tolist() if tokenized else ngrams.score_many(lines)
        if output_format == "tsv" and not explain and "\t" not in block.text:
            emit("".join(map("%s\t%.6f\n".__mod__, zip(lines, scores, strict=True))))
        else:
            shown = (
                _shown(line, total, ngrams.word_scores(line, tokenized=tokenized) if explain else [], output_format)
                for line, total in zip(lines, scores, strict=True)
            )
            emit("".join(shown))


def _shown(line: str, total: float, words: list[WordScore], output_format: str) -> str:
    if output_format == "json":
        parts = [
            {"word": w.word, "score": finite(round(w.log_probability, 6)), "length": w.length, "known": w.is_known}
            for w in words
        ]
        return json_line({"input": line, "score": finite(round(total, 6)), **({"words": parts} if words else {})})
    rows = [["", w.word, f"{w.log_probability:.6f}", f"{w.length}-gram" if w.is_known else "unknown"] for w in words]
    details = table_text(rows, output_format) if rows else ""
    if output_format == "tsv":
        return tsv_line(line, f"{total:.6f}") + details
    probability = f" (probability {10**total:.6g})" if -300 < total <= 0 or total == -inf else ""
    return f"{printable(line)}\n{details}  log10 {total:.6f}{probability}\n"
