"""`fstlang parse`."""

from functools import partial
from typing import Literal

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.opening import ModelOptions, TextOptions, model_in
from fstlang.fst.transducer import Transducer
from fstlang.io.lines import Input
from fstlang.models.machine.answering import AnalysedSentence, AnalysisCount, count_of
from fstlang.output.jobs import Job, print_each, print_running_text, print_sentences, print_stream, print_words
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
@click.option("--text", "running", is_flag=True, help="The input is running text: find its words and analyse them.")
@click.option("--stream", is_flag=True, help="Read and write Apertium's stream, as lt-proc -w does.")
@click.option("--restore-case", is_flag=True, help="In the stream, give each lemma the case of its word.")
@click.option("--weights", is_flag=True, help="In the stream, end each reading with its weight.")
@options.text
@click.option("--tagger", metavar="MODEL", help="Keep to the trees that agree with this tagger, unless there are none.")
@options.input_encoding
def parse(source: Input, **given: object) -> None:
    """Analyse words, or parse sentences. With no INPUT, read them from standard input, one a line.

    \b
      fstlang parse english geese foxes
      fstlang parse nouns.fstl --format json < words.txt
      apertium-destxt < text.txt | fstlang parse eng.fstc --stream
      fstlang parse sentences "she eats a red apple"
    """
    # The decorators of `options` gather `model`, `out` and `text`. `cluster parse` makes the same job.
    click.get_current_context().invoke(parse_job, **given)(source)


def parse_job(
    model: ModelOptions,
    out: Formatter,
    text: TextOptions,
    running: bool,
    stream: bool,
    restore_case: bool,
    weights: bool,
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
    options.refuse_without("stream", stream, restore_case=restore_case, weights=weights)
    chosen = model_in(model.bundle(), ["transducer", "grammar"])
    if isinstance(chosen, Transducer):
        options.refuse(chosen, **questions, features=features, tagger=tagger, start=start)
        if stream:
            from fstlang.text.streams.apertium import analyser

            splitting = {"tokenized": text.tokenized, "tokenizer": text.tokenizer, "wrapped": text.wrapped}
            options.one_of(stream=stream, text=running, count=count, **splitting)
            stage = partial(analyser, chosen, best, restore_case=restore_case, weights=weights)
            return partial(print_stream, stage, options.stream_format(out, "apertium", "cg") == "cg")
        is_text = running or text.are_given or (out.takes(AnalysedSentence) and not out.takes(Cohort))
        options.refuse_format(chosen, out, AnalysisCount if count else AnalysedSentence if is_text else Cohort)
        if count and is_text:
            raise click.UsageError("--count takes one word a line, not running text")
        if not count and "morphs" in out.writer(AnalysedSentence if is_text else Cohort).shows:
            with showing_progress():
                chosen.morph_source.morphs()
        if is_text:
            return partial(print_running_text, chosen, best, text.open_tokenizer(chosen), text.wrapped, out)
        return (
            partial(print_each, partial(count_of, chosen), out)
            if count
            else partial(print_words, chosen, "lower", best, out)
        )

    from fstlang.models.grammar.answering import QUESTIONS, ParseOptions
    from fstlang.models.grammar.grammar import Grammar

    assert isinstance(chosen, Grammar)
    options.refuse(chosen, text=running, stream=stream, tokenizer=text.tokenizer, wrapped=text.wrapped)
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
