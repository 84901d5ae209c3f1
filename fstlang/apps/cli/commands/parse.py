"""`fstlang parse`."""

import sys

import click

from fstlang.apps.cli.common import model_in, open_as, open_model, refuse_options
from fstlang.apps.cli.options import (
    USUAL_FORMATS,
    best_option,
    format_option,
    input_encoding_option,
    inputs_argument,
    model_options,
    one_of,
    text_options,
)
from fstlang.apps.cli.streams import answer_each_line, input_arguments, json_line, numbered_blocks, tsv_line
from fstlang.apps.cli.words import FORMATS, WordAnswers
from fstlang.base.diagnostics import noting_more_results
from fstlang.base.settings import CompileSettings
from fstlang.fst.transducer import Transducer

TREE_FORMATS = ("conllu", "svg")


@click.command()
@model_options
@inputs_argument
@format_option(*FORMATS, *TREE_FORMATS)
@best_option()
@click.option("--count", is_flag=True, help="Print the number of parses in place of the parses.")
@click.option("--probability", is_flag=True, help="Print the probability of the sentence, over all its trees.")
@click.option("--meaning", is_flag=True, help="Print the meanings in place of the trees.")
@click.option("--chart", is_flag=True, help="Print the CKY chart in place of the trees.")
@click.option("--trace", type=click.Choice(["top-down", "bottom-up"]), help="Print the steps of a textbook parser.")
@click.option("--start", metavar="NONTERMINAL", help="Parse phrases of this kind in place of sentences.")
@click.option("--features", is_flag=True, help="Show features in the labels of trees.")
@click.option("--text", "running", is_flag=True, help="The input is running text: analyse each of its tokens.")
@text_options
@click.option("--tagger", metavar="MODEL", help="Keep to the trees that agree with this tagger, unless there are none.")
@input_encoding_option
def parse(
    model: str,
    use: str | None,
    settings: CompileSettings,
    inputs: tuple[str, ...],
    output_format: str,
    best: int | None,
    count: bool,
    probability: bool,
    meaning: bool,
    chart: bool,
    trace: str | None,
    start: str | None,
    features: bool,
    running: bool,
    tokenized: bool,
    tokenizer: str | None,
    wrapped: bool,
    tagger: str | None,
    input_encoding: str,
) -> None:
    """Analyse words, or parse sentences. With no INPUT, read them from standard input, one a line.

    \b
      fstlang parse english geese foxes
      fstlang parse nouns.fstl --format json < words.txt
      fstlang parse sentences "she eats a red apple"
    """
    questions = {"probability": probability, "meaning": meaning, "chart": chart, "trace": trace}
    question = one_of(count=count, **questions)
    chosen = model_in(open_model(model, use, settings), ["transducer", "grammar"])
    of_text = {"text": running, "tokenizer": tokenizer, "wrapped": wrapped}
    if not isinstance(chosen, Transducer):
        from fstlang.apps.cli.sentences import SentenceAnswers
        from fstlang.models.grammar.grammar import Grammar

        assert isinstance(chosen, Grammar)
        is_unfit = output_format not in (*USUAL_FORMATS, *TREE_FORMATS)
        refuse_options(chosen, **of_text, **{f"format {output_format}": is_unfit})
        grammar = chosen.starting_at(start) if start else chosen
        answers = SentenceAnswers(grammar, output_format, trace or question or "trees", best, tokenized, features)
        if tagger:
            from fstlang.models.tagger.guiding import Guide
            from fstlang.models.tagger.tagger import Tagger

            answers.guide = Guide(open_as(Tagger, tagger, None, settings, "--tagger"), grammar)  # type: ignore[type-abstract]
        answers.run(inputs, input_encoding)
        return
    of_trees = {"features": features, "tagger": tagger, "start": start}
    refuse_options(chosen, **questions, **of_trees, **{f"format {output_format}": output_format in TREE_FORMATS})
    if tokenized or any(of_text.values()):
        from fstlang.apps.cli.running_text import sentence_batches

        if count:
            raise click.UsageError("--count takes one word a line, not running text")
        batches = sentence_batches(
            inputs, input_encoding, tokenized=tokenized, tokenizer=tokenizer, wrapped=wrapped, for_lookup=True
        )
        WordAnswers(chosen, "lower", output_format, best).run_on_text(batches)
    elif count:
        _count_analyses(chosen, inputs, input_encoding, output_format)
    else:
        WordAnswers(chosen, "lower", output_format, best).run(inputs, input_encoding)


def _count_analyses(transducer: Transducer, inputs: tuple[str, ...], encoding: str, output_format: str) -> None:
    def answer(word: str) -> str:
        with noting_more_results() as notices:
            count: int | str = len(transducer.parser.texts(word))
        if notices:
            count = "infinite" if "infinitely many results" in str(notices[0].message) else f"more than {count}"
        return json_line({"input": word, "count": count}) if output_format == "json" else tsv_line(word, str(count))

    sys.stdout.writelines(map(answer, input_arguments(inputs)))
    for block in () if inputs else numbered_blocks(encoding):
        answer_each_line(block, answer)
