"""`fstlang coverage`."""

from functools import partial
from pathlib import Path

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.opening import ModelOptions, TextOptions
from fstlang.base.diagnostics import FstlangError
from fstlang.base.files import Files
from fstlang.fst.transducer import Transducer
from fstlang.io.lines import Input
from fstlang.io.running_text import sentence_batches
from fstlang.models.results import Tables, named_figures
from fstlang.output.messages import showing_progress
from fstlang.output.table import Formatter


@click.command()
@options.model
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
@options.text
@options.input_encoding
@options.format_of(Tables)
def coverage(
    model: ModelOptions,
    corpora: tuple[Path, ...],
    unknown: int,
    all_tokens: bool,
    text: TextOptions,
    source: Input,
    out: Formatter,
) -> None:
    """Measure how much of a text or a CoNLL-U file has an analysis. With no CORPUS, read standard input.

    \b
      fstlang coverage english speeches.txt
    """
    from fstlang.models.ngram.corpus import sentences_in
    from fstlang.workbench.coverage import coverage as measure

    transducer, tokenizer = model.open(Transducer), text.open_tokenizer()
    if corpora:
        read = partial(sentences_in, tokenized=text.tokenized, tokenizer=tokenizer, wrapped=text.wrapped)
        sentences = (words for path in corpora for words in read(Files(source.encoding).read(path)))
    else:
        batches = sentence_batches(source, tokenizer, wrapped=text.wrapped, for_lookup=True)
        sentences = (sentence.words for batch in batches for sentence in batch)
    with showing_progress():
        figures, missing = measure(transducer, sentences, words_only=not all_tokens)
    if not figures["tokens"]:
        raise FstlangError("the corpus has no words")
    tables = list(named_figures(figures).parts)
    if shown := missing[:unknown]:
        tables.append([["unknown", "count"], *([word, str(count)] for word, count in shown)])
    out.print(Tables(tables, {**figures, "unknown": dict(shown)}))
