"""`fstlang coverage`."""

from pathlib import Path

import click

from fstlang.apps.cli.common import open_as, showing_progress
from fstlang.apps.cli.options import format_option, input_encoding_option, model_options, text_options
from fstlang.apps.cli.reports import show_figures, table_text
from fstlang.apps.cli.running_text import chosen_tokenizer, sentence_batches
from fstlang.apps.cli.streams import emit, json_line
from fstlang.base.diagnostics import FstlangError
from fstlang.base.files import Files
from fstlang.base.settings import CompileSettings
from fstlang.fst.transducer import Transducer


@click.command()
@model_options
@click.argument("corpora", nargs=-1, type=click.Path(path_type=Path), metavar="[CORPUS]...")
@click.option(
    "--unknown",
    type=click.IntRange(0),
    default=20,
    show_default=True,
    metavar="N",
    help="List the N commonest unknown words.",
)
@click.option("--all-tokens", is_flag=True, help="Count numbers and punctuation too.")
@text_options
@input_encoding_option
@format_option()
def coverage(
    model: str,
    use: str | None,
    settings: CompileSettings,
    corpora: tuple[Path, ...],
    unknown: int,
    all_tokens: bool,
    tokenized: bool,
    tokenizer: str | None,
    wrapped: bool,
    input_encoding: str,
    output_format: str,
) -> None:
    """Measure how much of a text or a CoNLL-U file has an analysis. With no CORPUS, read standard input.

    \b
      fstlang coverage english speeches.txt
    """
    from fstlang.models.ngram.corpus import sentences_in
    from fstlang.workbench.coverage import coverage as measure

    transducer = open_as(Transducer, model, use, settings)
    if corpora:
        splitter = chosen_tokenizer(tokenized, tokenizer, wrapped)
        sources = (Files(input_encoding).read(path) for path in corpora)
        sentences = (
            s
            for source in sources
            for s in sentences_in(source, tokenized=tokenized, tokenizer=splitter, wrapped=wrapped)
        )
    else:
        batches = sentence_batches(
            (), input_encoding, tokenized=tokenized, tokenizer=tokenizer, wrapped=wrapped, for_lookup=True
        )
        sentences = (sentence.words for batch in batches for sentence in batch)
    with showing_progress():
        figures, missing = measure(transducer, sentences, words_only=not all_tokens)
    if not figures["tokens"]:
        raise FstlangError("the corpus has no words")
    if output_format == "json":
        emit(json_line({**figures, "unknown": dict(missing[:unknown])}))
        return
    show_figures(figures, output_format)
    if shown := missing[:unknown]:
        emit("\n" + table_text([["unknown", "count"], *([word, str(count)] for word, count in shown)], output_format))
