"""`fstlang generate`."""

import warnings
from itertools import islice

import click

from fstlang.apps.cli.common import model_in, open_model, refuse_options
from fstlang.apps.cli.options import (
    USUAL_FORMATS,
    best_option,
    format_option,
    input_encoding_option,
    inputs_argument,
    limit_option,
    model_options,
)
from fstlang.apps.cli.streams import emit
from fstlang.apps.cli.words import FORMATS, WordAnswers
from fstlang.base.diagnostics import MoreResults
from fstlang.base.model import Model
from fstlang.base.settings import CompileSettings
from fstlang.fst.transducer import Transducer

LISTED_SENTENCES = 100


@click.command()
@model_options
@inputs_argument
@format_option(*FORMATS)
@best_option()
@limit_option(f"List N sentences of a grammar.  [default: {LISTED_SENTENCES}]")
@click.option("--random", "at_random", is_flag=True, help="Draw a grammar's sentences at random.")
@click.option("--seed", type=int, metavar="N", help="Draw at random, and the same each time.")
@input_encoding_option
def generate(
    model: str,
    use: str | None,
    settings: CompileSettings,
    inputs: tuple[str, ...],
    output_format: str,
    best: int | None,
    limit: int | None,
    at_random: bool,
    seed: int | None,
    input_encoding: str,
) -> None:
    """Turn analyses into words, or list a grammar's sentences.

    The shortest sentences come first. With no INPUT, analyses are read from standard input, one a line.

    \b
      fstlang generate english fox+N+PL
      fstlang generate sentences --limit 10 --seed 1
    """
    chosen = model_in(open_model(model, use, settings), ["transducer", "grammar"])
    if isinstance(chosen, Transducer):
        refuse_options(chosen, limit=limit, random=at_random, seed=seed is not None)
        WordAnswers(chosen, "upper", output_format, best).run(inputs, input_encoding)
        return
    refuse_options(chosen, best=best, **{f"format {output_format}": output_format not in USUAL_FORMATS})
    if inputs:
        raise click.UsageError(f"{chosen.name} is a grammar, which takes no INPUT; --use picks another definition")
    _list_sentences(chosen, output_format, limit, seed, at_random or seed is not None)


def _list_sentences(grammar: Model, output_format: str, limit: int | None, seed: int | None, at_random: bool) -> None:
    from fstlang.apps.cli.reports import listed_line
    from fstlang.models.grammar import generation
    from fstlang.models.grammar.grammar import Grammar

    assert isinstance(grammar, Grammar)
    sentences = generation.at_random(grammar.parser, seed) if at_random else generation.shortest_first(grammar.parser)
    printed = False
    for sentence in islice(sentences, limit or LISTED_SENTENCES):
        printed = True
        emit(listed_line(sentence, output_format))
    if not printed:
        warnings.warn(f"{grammar.name} has no sentence", MoreResults, stacklevel=1)
    elif not limit and not at_random and next(sentences, None) is not None:
        warnings.warn(f"these are the first {LISTED_SENTENCES} sentences; --limit N lists N", MoreResults, stacklevel=1)
