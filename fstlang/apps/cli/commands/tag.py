"""`fstlang tag`."""

from typing import Any

import click

from fstlang.apps.cli.common import model_in, open_model
from fstlang.apps.cli.options import format_option, input_encoding_option, inputs_argument, model_options, text_options
from fstlang.apps.cli.running_text import chosen_tokenizer, sentence_batches
from fstlang.apps.cli.streams import emit, report_bad_line
from fstlang.apps.cli.tagging.answers import TagAnswers
from fstlang.apps.cli.tagging.input import Reader, from_text, stretch_batches
from fstlang.apps.cli.tagging.output import WRITERS
from fstlang.base.parallel import ParallelMap
from fstlang.base.settings import CompileSettings
from fstlang.io.conllu import SentenceNumbering
from fstlang.models.chunker.chunker import Chunker
from fstlang.models.tagger.decoding import DecodingTagger
from fstlang.models.tagger.tagger import Tagger


@click.command()
@model_options
@inputs_argument
@text_options
@click.option(
    "--input-format",
    type=click.Choice(["text", "slashes", "conllu"]),
    help="slashes is word/TAG, the default for a chunker that needs tags. "
    "With --format conllu, CoNLL-U keeps its other columns.",
)
@click.option(
    "--tag-column", type=click.Choice(["xpos", "upos"]), default="xpos", help="The tags that a chunker reads."
)
@format_option(*WRITERS)
@click.option("--probabilities", is_flag=True, help="Add the probability of each tag, given the whole sentence.")
@click.option("--greedy", is_flag=True, help="Commit to each tag in turn, in place of Viterbi's search.")
@click.option("--trellis", is_flag=True, help="Print the Viterbi, forward, backward and posterior tables.")
@click.option("--explain", is_flag=True, help="Print the rules that fired, or the weights that counted.")
@input_encoding_option
def tag(model: str, use: str | None, settings: CompileSettings, output_format: str, **given: Any) -> None:
    """Tag the words of each sentence, or mark its chunks. With no INPUT, read standard input.

    \b
      fstlang tag pos.fstl "I can book a ticket."
      fstlang tag pos.fstc --format conllu < text.txt
      fstlang tag names.fstl --format brackets < text.txt
    """
    chosen = model_in(open_model(model, use, settings), [Tagger.kind, Chunker.kind])
    assert isinstance(chosen, Tagger | Chunker)
    _check_options(chosen, output_format, given)
    if given["greedy"] and isinstance(chosen, DecodingTagger):
        chosen = chosen.greedy()
    inputs, encoding, named_format = given["inputs"], given["input_encoding"], given["input_format"]
    input_format = named_format or ("slashes" if isinstance(chosen, Chunker) and chosen.needs_tags else "text")
    is_split = given["tokenized"] or input_format != "text"
    tokenizer = chosen_tokenizer(is_split, given["tokenizer"], given["wrapped"])
    reader = Reader(input_format, not named_format, tokenizer, given["tag_column"])
    question = next((name for name in ("trellis", "explain", "probabilities") if given[name]), "tags")
    answers = TagAnswers(chosen, reader, output_format, question)
    finished = SentenceNumbering() if output_format == "conllu" else str
    if given["wrapped"]:
        # Where a sentence ends depends on the lines around it, so the text cannot be cut up beforehand.
        for batch in sentence_batches(inputs, encoding, tokenizer=given["tokenizer"], wrapped=True):
            for text in answers.to(from_text(batch, is_assumed=reader.is_assumed)):
                emit(finished(text))
        return
    with ParallelMap(answers, in_workers=True) as workers:
        for stretches in stretch_batches(inputs, encoding, input_format):
            for answer in workers.results(stretches):
                if isinstance(answer, str):
                    emit(finished(answer))
                else:
                    report_bad_line(answer)


def _check_options(model: Tagger | Chunker, output_format: str, given: dict[str, Any]) -> None:
    for option in ("probabilities", "greedy", "trellis"):
        if given[option] and not isinstance(model, DecodingTagger):
            raise click.UsageError(f"--{option} needs a model with probabilities, such as an HMM, a MEMM or a CRF")
    if given["explain"] and isinstance(model, Chunker):
        raise click.UsageError("--explain is for taggers; `fstlang explain` shows the rules behind each chunk")
    if (given["trellis"] or given["explain"]) and output_format not in ("text", "tsv", "json"):
        raise click.UsageError("--trellis and --explain print as text, tsv or json")
    if given["probabilities"] and output_format in ("slashes", "brackets", "relations"):
        raise click.UsageError(f"--format {output_format} has no place for probabilities")
    if output_format == "relations" and not (isinstance(model, Chunker) and model.relations):
        raise click.UsageError(f"{model.name} has no relations")
    if output_format in ("bio", "brackets") and isinstance(model, Tagger) and not model.marks_spans:
        raise click.UsageError(f"the tags of {model.name} do not mark spans")
