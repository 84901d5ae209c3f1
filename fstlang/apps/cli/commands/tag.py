"""`fstlang tag`."""

from functools import partial

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.opening import ModelOptions, TextOptions, model_in
from fstlang.io.lines import Input
from fstlang.models.chunker.answering import chunked
from fstlang.models.chunker.chunker import NEEDS_TAGS, Chunker
from fstlang.models.results import Tables
from fstlang.models.tagger.answering import SentenceTrellis, Tagging, explained, tagged, trellises
from fstlang.models.tagger.decoding import DecodingTagger
from fstlang.models.tagger.sentence_input import SentenceReader
from fstlang.models.tagger.tagger import Tagger
from fstlang.output.jobs import Job, print_tagged
from fstlang.output.table import Formatter, formats_of

KINDS = (Tagger.kind, Chunker.kind)


@click.command()
@options.model
@options.inputs
@options.text
@click.option(
    "--input-format",
    type=click.Choice(["text", "slashes", "conllu"]),
    help="slashes is word/TAG, the default for a chunker that needs tags. "
    "With --format conllu, CoNLL-U keeps its other columns.",
)
@click.option(
    "--tag-column", type=click.Choice(["xpos", "upos"]), default="xpos", help="The tags that a chunker reads."
)
@click.option(
    "--column", type=click.Choice(["upos", "xpos", "feats"]), help="The tags to give, if the tagger has several sets."
)
@options.format_of(Tagging)
@click.option("--probabilities", is_flag=True, help="Add the probability of each tag, given the whole sentence.")
@click.option("--greedy", is_flag=True, help="Commit to each tag in turn, in place of Viterbi's search.")
@click.option("--trellis", is_flag=True, help="Print the Viterbi, forward, backward and posterior tables.")
@click.option("--explain", is_flag=True, help="Print the rules that fired, or the weights that counted.")
@options.input_encoding
def tag(source: Input, **given: object) -> None:
    """Tag the words of each sentence, or mark its chunks. With no INPUT, read standard input.

    \b
      fstlang tag english "My name is Johann"
      fstlang tag pos.fstl "I can book a ticket."
      fstlang tag pos.fstc --format conllu < text.txt
      fstlang tag names.fstl --format brackets < text.txt
    """
    click.get_current_context().invoke(tag_job, **given)(source)


def tag_job(
    model: ModelOptions,
    out: Formatter,
    text: TextOptions,
    input_format: str | None,
    tag_column: str,
    column: str | None,
    **asked: bool,
) -> Job:
    """Opens the models, and refuses the options that do not suit them."""
    chosen = model_in(model.bundle(KINDS), KINDS)
    assert isinstance(chosen, Tagger | Chunker)
    if column:
        if not isinstance(chosen, Tagger) or column not in (*chosen.mapped_columns, *chosen.columns):
            raise click.UsageError(f"{chosen.name} has no section {column}")
        chosen = chosen.in_columns([column])
    _check_options(chosen, out, asked)
    if asked["greedy"] and isinstance(chosen, DecodingTagger):
        chosen = chosen.greedy()
    hint = ""
    if not input_format and isinstance(chosen, Chunker) and chosen.needs_tags:
        input_format, hint = "slashes", NEEDS_TAGS
    tokenizer = text.open_tokenizer(is_split=input_format not in (None, "text"))
    if tokenizer and not text.tokenizer and isinstance(chosen, Tagger):
        tokenizer = chosen.tokenizer
    reader = SentenceReader(input_format, tokenizer, text.wrapped, tag_column, hint)
    parts = [part for part in out.writer(Tagging).shows if asked.get(part, True)]
    if isinstance(chosen, Chunker):
        return partial(print_tagged, partial(chunked, chosen, parts), Tagging, reader, out)
    if asked["trellis"] and isinstance(chosen, DecodingTagger):
        return partial(print_tagged, partial(trellises, chosen), SentenceTrellis, reader, out)
    if asked["explain"]:
        return partial(print_tagged, partial(explained, chosen), Tables, reader, out)
    return partial(print_tagged, partial(tagged, chosen, parts), Tagging, reader, out)


def _check_options(model: Tagger | Chunker, out: Formatter, asked: dict[str, bool]) -> None:
    for option in ("probabilities", "greedy", "trellis"):
        if asked[option] and not isinstance(model, DecodingTagger):
            raise click.UsageError(f"--{option} needs a model with probabilities, such as an HMM, a MEMM or a CRF")
    if asked["explain"] and isinstance(model, Chunker):
        raise click.UsageError("--explain is for taggers; `fstlang explain` shows the rules behind each chunk")
    if (asked["trellis"] or asked["explain"]) and not out.takes(
        report := SentenceTrellis if asked["trellis"] else Tables
    ):
        *others, last = formats_of(report)
        raise click.UsageError(f"--trellis and --explain print as {', '.join(others)} or {last}")
    writer = out.writer(Tagging)
    if asked["probabilities"] and "probabilities" not in writer.shows:
        raise click.UsageError(f"--format {out.name} has no place for probabilities")
    if writer.needs == "relations" and not (isinstance(model, Chunker) and model.relations):
        raise click.UsageError(f"{model.name} has no relations")
    if writer.needs == "spans" and isinstance(model, Tagger) and not model.marks_spans:
        raise click.UsageError(f"the tags of {model.name} do not mark spans")
