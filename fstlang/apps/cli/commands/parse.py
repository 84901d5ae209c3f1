"""`fstlang parse`."""

from functools import partial
from typing import Literal

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.opening import ModelOptions, TextOptions, model_in
from fstlang.fst.transducer import Transducer
from fstlang.io.lines import Input
from fstlang.models.machine.answering import AnalysedSentence, AnalysisCount, count_of
from fstlang.output.jobs import Job, print_each, print_running_text, print_sentences, print_words
from fstlang.output.messages import showing_progress
from fstlang.output.table import Formatter
from fstlang.text.units import Cohort


@click.command()
@options.model
@options.inputs
@options.format_of(Cohort, AnalysedSentence, "ParsedSentence")
@options.best()
@click.option("--count", is_flag=True, help="Print the number of parses in place of the parses.")
@click.option("--probability", is_flag=True, help="Print the probability of the sentence, over all its trees.")
@click.option("--meaning", is_flag=True, help="Print the meanings in place of the trees.")
@click.option("--chart", is_flag=True, help="Print the CKY chart in place of the trees.")
@click.option("--trace", type=click.Choice(["top-down", "bottom-up"]), help="Print the steps of a textbook parser.")
@click.option("--start", metavar="NONTERMINAL", help="Parse phrases of this kind in place of sentences.")
@click.option("--features", is_flag=True, help="Show features in the labels of trees.")
@click.option("--text", "running", is_flag=True, help="The input is running text: analyse each of its tokens.")
@options.text
@click.option("--tagger", metavar="MODEL", help="Keep to the trees that agree with this tagger, unless there are none.")
@options.input_encoding
def parse(source: Input, **given: object) -> None:
    """Analyse words, or parse sentences. With no INPUT, read them from standard input, one a line.

    \b
      fstlang parse english geese foxes
      fstlang parse nouns.fstl --format json < words.txt
      fstlang parse sentences "she eats a red apple"
    """
    # The decorators of `options` gather `model`, `out` and `text`. `cluster parse` makes the same job.
    click.get_current_context().invoke(parse_job, **given)(source)


def parse_job(
    model: ModelOptions,
    out: Formatter,
    text: TextOptions,
    running: bool,
    best: int | None,
    count: bool,
    probability: bool,
    meaning: bool,
    chart: bool,
    trace: Literal["top-down", "bottom-up"] | None,
    start: str | None,
    features: bool,
    tagger: str | None,
) -> Job:
    """Opens the models, and refuses the options that do not suit them."""
    questions = {"probability": probability, "meaning": meaning, "chart": chart, "trace": trace}
    question = options.one_of(count=count, **questions) or "trees"
    chosen = model_in(model.bundle(), ["transducer", "grammar"])
    if isinstance(chosen, Transducer):
        options.refuse(chosen, **questions, features=features, tagger=tagger, start=start)
        is_text = running or text.are_given or (out.takes(AnalysedSentence) and not out.takes(Cohort))
        options.refuse_format(chosen, out, AnalysisCount if count else AnalysedSentence if is_text else Cohort)
        if count and is_text:
            raise click.UsageError("--count takes one word a line, not running text")
        if not count and "morphs" in out.writer(AnalysedSentence if is_text else Cohort).shows:
            with showing_progress():
                chosen.morph_source.morphs()
        if is_text:
            return partial(print_running_text, chosen, best, text.open_tokenizer(), text.wrapped, out)
        return (
            partial(print_each, partial(count_of, chosen), out)
            if count
            else partial(print_words, chosen, "lower", best, out)
        )

    from fstlang.models.grammar.answering import QUESTIONS, ParseOptions
    from fstlang.models.grammar.grammar import Grammar

    assert isinstance(chosen, Grammar)
    options.refuse(chosen, text=running, tokenizer=text.tokenizer, wrapped=text.wrapped)
    options.refuse_format(chosen, out, *QUESTIONS.values())
    how = ParseOptions(chosen.starting_at(start) if start else chosen, best, text.tokenized, features, trace)
    if tagger:
        from fstlang.models.tagger.guiding import Guide
        from fstlang.models.tagger.tagger import Tagger

        model.name, model.use = tagger, None
        how = how._replace(chart_of=Guide(model.open(Tagger, "--tagger"), how.grammar).chart)  # type: ignore[type-abstract]
    if not out.takes(result_type := QUESTIONS[question]):
        shown = " and ".join(name for name, other in QUESTIONS.items() if out.takes(other))
        raise click.UsageError(f"--format {out.name} shows only {shown}")
    return partial(print_sentences, partial(result_type, how), result_type, out)
