"""`fstlang coverage`."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.opening import ModelOptions, TextOptions
from fstlang.base.diagnostics import FstlangError, printable
from fstlang.base.files import Files
from fstlang.fst.transducer import Transducer
from fstlang.io.lines import Input
from fstlang.io.running_text import sentence_batches
from fstlang.models.results import Rows, Tables, named_figures
from fstlang.output.messages import show_warnings, showing_progress
from fstlang.output.table import Formatter

if TYPE_CHECKING:
    from fstlang.workbench.proposals import Guesses, Proposal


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
    from fstlang.text.by_morphology import lookup_for
    from fstlang.workbench.coverage import coverage as measure

    transducer = model.open(Transducer)
    tokenizer = text.open_tokenizer(transducer)
    if corpora:
        read = partial(sentences_in, tokenized=text.tokenized, tokenizer=tokenizer, wrapped=text.wrapped)
        sentences = (words for path in corpora for words in read(Files(source.encoding).read(path)))
    else:
        batches = sentence_batches(source, tokenizer, wrapped=text.wrapped, for_lookup=True)
        sentences = (sentence.words for batch in batches for sentence in batch)
    with showing_progress():
        figures, missing, guesses = measure(lookup_for(transducer, tokenizer), sentences, words_only=not all_tokens)
    if not figures["tokens"]:
        raise FstlangError("the corpus has no words")
    tables = list(named_figures(figures).parts)
    if shown := missing[:unknown]:
        tables.append([["unknown", "count"], *([word, str(count)] for word, count in shown)])
    facts: dict[str, object] = {**figures, "unknown": dict(shown)}
    if words := [word for word, _ in shown if word in guesses]:
        facts["proposed"] = [proposal._asdict() for proposal in _proposals(model, words, guesses, tables)]
    out.print(Tables(tables, facts))


def _proposals(model: ModelOptions, words: list[str], guesses: "Guesses", tables: list[Rows | str]) -> list["Proposal"]:
    """Adds them to the tables too, unaligned, since they are for pasting."""
    from fstlang.workbench.proposals import proposals

    try:
        build = model.build()
    except FstlangError as error:
        show_warnings(str(replace(error.diagnostics[0], severity="warning")).replace("this needs", "new rows need"))
        return []
    with showing_progress():
        found = proposals(build, words, guesses)
    for file in dict.fromkeys(proposal.file for proposal in found):
        rows = [proposal.row for proposal in found if proposal.file == file]
        tables.append("".join(f"{line}\n" for line in (f"rows to check, and then add to {printable(file)}:", *rows)))
    return found
