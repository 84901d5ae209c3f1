"""`fstlang correct`."""

from itertools import count

import click

from fstlang.apps.cli.common import open_as
from fstlang.apps.cli.options import (
    best_option,
    format_option,
    input_encoding_option,
    inputs_argument,
    model_options,
    one_of,
    tokenized_option,
)
from fstlang.apps.cli.reports import table_text
from fstlang.apps.cli.running_text import blocks_of
from fstlang.apps.cli.streams import answer_each_line, json_line, tsv_line
from fstlang.apps.cli.words import NO_RESULT
from fstlang.base.diagnostics import printable
from fstlang.base.settings import CompileSettings
from fstlang.models.distance.alignment import align
from fstlang.models.speller.candidates import Candidate, corrected, folded
from fstlang.models.speller.limits import MAX_SUGGESTIONS
from fstlang.models.speller.speller import Speller


@click.command()
@model_options
@inputs_argument
@best_option(5, MAX_SUGGESTIONS)
@click.option("--explain", is_flag=True, help="Show each candidate's channel and prior, as a terminal does anyway.")
@click.option("--detect", is_flag=True, help="Only list the non-words, each with its line and column.")
@tokenized_option
@format_option("plain")
@input_encoding_option
def correct(
    model: str,
    use: str | None,
    settings: CompileSettings,
    inputs: tuple[str, ...],
    best: int,
    explain: bool,
    detect: bool,
    tokenized: bool,
    output_format: str,
    input_encoding: str,
) -> None:
    """Correct spelling. With no INPUT, read standard input, one word or one text a line.

    A word alone gives its suggestions, best first, each with its cost; a right word gives itself.
    A text gives the text with its mistakes corrected; --format plain prints nothing else.

    \b
      fstlang correct speller.fstl acress
      fstlang correct speller.fstl "A peace of caek"
      fstlang correct speller.fstl --format plain < draft.txt > fair.txt
    """
    one_of(detect=detect, explain=explain, **{"format plain": output_format == "plain"})
    speller = open_as(Speller, model, use, settings)
    shown = "text" if explain and output_format == "tsv" else output_format

    def answer(line: str) -> str:
        if detect:
            return _non_words(speller, line, next(numbers), tokenized, output_format)
        if output_format == "plain":
            return corrected(line, speller.corrections(line, tokenized=tokenized)) + "\n"
        if speller.is_lone_word(line.strip()):
            return _word(line, speller.answers(line.strip(), best), shown)
        return _text(speller, line, best, tokenized, shown)

    numbers = count(1)
    for block in blocks_of(inputs, input_encoding):
        numbers = count(block.line) if block.line else numbers
        answer_each_line(block, answer)


def _non_words(speller: Speller, line: str, number: int, tokenized: bool, output_format: str) -> str:
    found = speller.non_words(line, tokenized=tokenized)
    if output_format == "json":
        return json_line({"input": line, "line": number, "non_words": [token._asdict() for token in found]})
    return "".join(tsv_line(printable(token.text), f"{number}:{token.start + 1}") for token in found)


def _listed(candidates: list[Candidate]) -> list[dict[str, object]]:
    return [
        {
            "output": c.word,
            "weight": round(c.cost, 4),
            "channel": float(f"{c.channel:.4g}"),
            "prior": float(f"{c.prior:.4g}"),
        }
        for c in candidates
    ]


def _word(line: str, candidates: list[Candidate], output_format: str) -> str:
    if output_format == "json":
        return json_line({"input": line, "results": _listed(candidates)})
    if output_format == "text":
        return _explained(line.strip(), candidates)
    return "".join([tsv_line(line, c.word, f"{c.cost:.4f}") for c in candidates]) or tsv_line(line, NO_RESULT)


def _text(speller: Speller, line: str, best: int, tokenized: bool, output_format: str) -> str:
    found = speller.corrections(line, tokenized=tokenized)
    output = corrected(line, found)
    if output_format == "json":
        changes = [{**change._asdict(), "candidates": _listed(change.candidates[:best])} for change in found]
        return json_line({"input": line, "results": [{"output": output}], "corrections": changes})
    if output_format == "tsv":
        return tsv_line(line, output)
    tables = (
        _explained(change.typed, [c for at, c in enumerate(change.candidates) if at < best or c.word == change.word])
        for change in found
    )
    return "\n".join([printable(output) + "\n", *tables])


def _explained(typed: str, candidates: list[Candidate]) -> str:
    if not candidates:
        return printable(typed) + ": no suggestion\n"
    rows = [
        [c.word, _edits(typed, c.word), *(f"{p:.3g}" for p in (c.channel, c.prior, c.probability))] for c in candidates
    ]
    return table_text([[typed, "typed|meant", "channel", "prior", "product"], *rows], "text")


def _edits(typed: str, word: str) -> str:
    if folded(typed) == folded(word):
        return ""
    steps = align(folded(word), folded(typed), transpose=1).steps
    edits = [step for step in steps if step.operation != "keep"]
    return " ".join(f"{''.join(step.target) or '∅'}|{''.join(step.source) or '∅'}" for step in edits)
