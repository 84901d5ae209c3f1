"""`fstlang generate`."""

import warnings
from itertools import islice

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.opening import ModelOptions, model_in
from fstlang.base.diagnostics import MoreResults
from fstlang.fst.transducer import Transducer
from fstlang.io.lines import Input
from fstlang.models.results import SampleSentence
from fstlang.output.jobs import print_words
from fstlang.output.table import Formatter
from fstlang.text.units import Cohort

LISTED_SENTENCES = 100


@click.command()
@options.model
@options.inputs
@options.format_of(Cohort, SampleSentence)
@options.best()
@options.limit(f"List N sentences of a grammar.  [default: {LISTED_SENTENCES}]")
@click.option("--random", "at_random", is_flag=True, help="Draw a grammar's sentences at random.")
@click.option("--seed", type=int, metavar="N", help="Draw at random, and the same each time.")
@options.input_encoding
def generate(
    model: ModelOptions,
    source: Input,
    out: Formatter,
    best: int | None,
    limit: int | None,
    at_random: bool,
    seed: int | None,
) -> None:
    """Turn analyses into words, or list a grammar's sentences.

    The shortest sentences come first. With no INPUT, analyses are read from standard input, one a line.

    \b
      fstlang generate english fox+N+PL
      fstlang generate sentences --limit 10 --seed 1
    """
    chosen = model_in(model.bundle(), ["transducer", "grammar"])
    if isinstance(chosen, Transducer):
        options.refuse(chosen, limit=limit, random=at_random, seed=seed is not None)
        options.refuse_format(chosen, out, Cohort)
        print_words(chosen, "upper", best, out, source)
        return
    from fstlang.models.grammar import generation
    from fstlang.models.grammar.grammar import Grammar

    assert isinstance(chosen, Grammar)
    options.refuse(chosen, best=best)
    options.refuse_format(chosen, out, SampleSentence)
    if source.arguments is not None:
        raise click.UsageError(f"{chosen.name} is a grammar, which takes no INPUT; --use picks another definition")
    at_random, printed = at_random or seed is not None, False
    sentences = generation.at_random(chosen.parser, seed) if at_random else generation.shortest_first(chosen.parser)
    for sentence in islice(sentences, limit or LISTED_SENTENCES):
        printed = True
        out.print(SampleSentence(sentence))
    if not printed:
        warnings.warn(f"{chosen.name} has no sentence", MoreResults, stacklevel=1)
    elif not limit and not at_random and next(sentences, None) is not None:
        warnings.warn(f"these are the first {LISTED_SENTENCES} sentences; --limit N lists N", MoreResults, stacklevel=1)
