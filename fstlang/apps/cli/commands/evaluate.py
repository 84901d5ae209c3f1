"""`fstlang evaluate`."""

import click

from fstlang.apps.cli.common import model_in, open_model
from fstlang.apps.cli.evaluation.tags import evaluate_tags
from fstlang.apps.cli.evaluation.text import evaluate_ngram, evaluate_speller, evaluate_tokenizer
from fstlang.apps.cli.evaluation.trees import evaluate_trees
from fstlang.apps.cli.options import model_options
from fstlang.base.settings import CompileSettings
from fstlang.models.registry import KINDS

COMMANDS = {
    "grammar": evaluate_trees,
    "tokenizer": evaluate_tokenizer,
    "ngram": evaluate_ngram,
    "speller": evaluate_speller,
    "tagger": evaluate_tags,
    "chunker": evaluate_tags,
}


class _Evaluate(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for command in dict.fromkeys(COMMANDS.values()):
            with formatter.section(
                "For " + " or ".join(KINDS[name].model_class().noun for name in COMMANDS if COMMANDS[name] is command)
            ):
                formatter.write_text(command.help or "")
                records = (option.get_help_record(ctx) for option in command.params if isinstance(option, click.Option))
                formatter.write_dl([record for record in records if record])


@click.command(cls=_Evaluate, context_settings={"ignore_unknown_options": True})
@model_options
@click.argument("rest", nargs=-1, type=click.UNPROCESSED, metavar="DATA...")
def evaluate(model: str, use: str | None, settings: CompileSettings, rest: tuple[str, ...]) -> None:
    """Measure a model against data with known answers.

    What is measured, and the options that may follow MODEL, depend on the kind of model.
    """
    chosen = model_in(open_model(model, use, settings), COMMANDS)
    command = COMMANDS[chosen.kind]
    with command.make_context("fstlang evaluate MODEL", list(rest), obj=chosen) as context:
        command.invoke(context)
