"""`fstlang generate`."""

import warnings
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.opening import ModelOptions, model_in
from fstlang.base.diagnostics import MoreResults
from fstlang.fst.transducer import Transducer
from fstlang.io.lines import Input
from fstlang.models.results import SampleSentence
from fstlang.output.jobs import print_stream, print_words
from fstlang.output.table import Formatter
from fstlang.text.units import Cohort

if TYPE_CHECKING:
    from fstlang.text.streams.feeding import Stage

LISTED_SENTENCES = 100


@click.command()
@options.model
@options.inputs
@options.format_of(Cohort, SampleSentence)
@options.best()
@options.limit(f"List N sentences of a grammar.  [default: {LISTED_SENTENCES}]")
@click.option("--random", "at_random", is_flag=True, help="Draw a grammar's sentences at random.")
@click.option("--seed", type=int, metavar="N", help="Draw at random, and the same each time.")
@click.option("--stream", is_flag=True, help="Read and write Apertium's stream, as lt-proc -g does.")
@click.option("--no-marks", is_flag=True, help="In the stream, leave out the marks *, # and @.")
@click.option("--keep-tags", is_flag=True, help="In the stream, keep the tags of the units that fail.")
@click.option("--post", is_flag=True, help="MODEL is a post-generator for the stream, as for lt-proc -p.")
@options.input_encoding
def generate(
    model: ModelOptions,
    source: Input,
    out: Formatter,
    best: int | None,
    limit: int | None,
    at_random: bool,
    seed: int | None,
    stream: bool,
    no_marks: bool,
    keep_tags: bool,
    post: bool,
) -> None:
    """Turn analyses into words, or list a grammar's sentences.

    The shortest sentences come first. With no INPUT, analyses are read from standard input, one a line.

    \b
      fstlang generate english fox+N+PL
      fstlang generate sentences --limit 10 --seed 1
    """
    options.refuse_without("stream", stream, no_marks=no_marks, keep_tags=keep_tags, post=post)
    chosen = model_in(model.bundle(), ["transducer", "grammar"])
    if isinstance(chosen, Transducer):
        options.refuse(chosen, limit=limit, random=at_random, seed=seed is not None)
        options.refuse_format(chosen, out, Cohort)
        if stream:
            options.stream_format(out, "apertium")
            options.one_of(post=post, **{"no-marks": no_marks, "keep-tags": keep_tags})
            options.one_of(post=post, best=best)
            print_stream(partial(_stage, chosen, best, no_marks, keep_tags, post), False, source, is_parsing=False)
        else:
            print_words(chosen, "upper", best, out, source)
        return
    from fstlang.models.grammar import generation
    from fstlang.models.grammar.grammar import Grammar

    assert isinstance(chosen, Grammar)
    options.refuse(chosen, best=best, stream=stream)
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


def _stage(machine: Transducer, best: int | None, no_marks: bool, keep_tags: bool, post: bool) -> "Stage":
    if post:
        from fstlang.text.streams.postgeneration import PostGenerator

        return PostGenerator(machine).feed
    from fstlang.text.streams.apertium import generator

    return generator(machine, best, marks=not no_marks, keep_tags=keep_tags)
