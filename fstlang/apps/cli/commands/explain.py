"""`fstlang explain`."""

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.opening import ModelOptions, checked_arguments
from fstlang.loading.models import Sources, is_named_like_a_source, locate_all
from fstlang.output.messages import showing_progress
from fstlang.output.table import Formatter


@click.command()
@options.model
@click.argument("inputs", nargs=-1, metavar="[SOURCE]... INPUT [EXPECTED]")
@click.option("--as", "taken_as", type=click.Choice(["word", "analysis"]), help="What INPUT is, if that is in doubt.")
@options.format_of("Explanation")
def explain(model: ModelOptions, inputs: tuple[str, ...], taken_as: str | None, out: Formatter) -> None:
    """Show how a result comes about, or what stops it.

    INPUT is a word, an analysis or a sentence. After an analysis, EXPECTED is the word that it ought to give.

    \b
      fstlang explain english foxes
      fstlang explain english fox+N+PL foxs
      fstlang explain kaz.lexc,kaz.twol үйлер
    """
    from fstlang.loading.explaining import explain_file

    while len(inputs) > 1 and is_named_like_a_source(inputs[0]):
        model.name, inputs = f"{model.name},{inputs[0]}", inputs[1:]
    if len(inputs) not in (1, 2):
        raise click.UsageError("give one INPUT, and perhaps what is EXPECTED of it; quote a sentence")
    text, expected = checked_arguments(inputs)[0], inputs[1] if inputs[1:] else None
    with showing_progress():
        named = Sources(locate_all(model.name), model.use, model.settings)
        found = explain_file(
            named, text, expected, None if taken_as is None else "lower" if taken_as == "word" else "upper"
        )
    out.print(found)
