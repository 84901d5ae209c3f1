"""`fstlang annotate`."""

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.opening import ModelOptions, TextOptions, model_in
from fstlang.io.lines import Input
from fstlang.models.annotating import AnnotatedSentence, Pipeline
from fstlang.models.chunker.chunker import Chunker
from fstlang.models.grammar.grammar import Grammar
from fstlang.models.tagger.sentence_input import SentenceReader
from fstlang.models.tagger.tagger import Tagger
from fstlang.output.jobs import print_tagged
from fstlang.output.table import Formatter

KINDS = (Tagger.kind, Chunker.kind)


@click.command()
@options.inputs
@click.option("--tagger", metavar="MODEL", default="english/names", show_default=True, help="A tagger or a chunker.")
@click.option("--grammar", metavar="MODEL", default="sentences", show_default=True, help="A grammar with head marks.")
@options.text
@options.format_of(AnnotatedSentence)
@options.input_encoding
def annotate(source: Input, tagger: str, grammar: str, text: TextOptions, out: Formatter) -> None:
    """Give raw text its lemmas, tags, names and trees. With no INPUT, read standard input.

    \b
      fstlang annotate "Johann flew to New Delhi on Monday."
      fstlang annotate --format conllu < text.txt
    """
    labeller = model_in(ModelOptions(tagger).bundle(KINDS), KINDS, "--tagger")
    assert isinstance(labeller, Tagger | Chunker)
    if isinstance(labeller, Chunker) and labeller.needs_tags:
        raise click.UsageError(f"{labeller.name} tests tags, and has no tagger; give it one, as in: tagger = Pos")
    pipeline = Pipeline(labeller, ModelOptions(grammar).open(Grammar, "--grammar"))
    reader = SentenceReader("text", text.open_tokenizer(), text.wrapped)
    print_tagged(pipeline.annotated, AnnotatedSentence, reader, out, source)
