"""`fstlang evaluate`."""

import click

from fstlang.cli.common import (
    model_in,
    open_model,
)
from fstlang.cli.options import (
    model_options,
)
from fstlang.kinds import all_kinds, code_at
from fstlang.settings import CompileSettings


class _Evaluate(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        kinds = all_kinds().values()
        for place in dict.fromkeys(kind.evaluate for kind in kinds if kind.evaluate):
            command: click.Command = code_at(place)
            with formatter.section("For " + " or ".join(kind.noun for kind in kinds if kind.evaluate == place)):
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
    chosen = model_in(open_model(model, use, settings), [name for name, kind in all_kinds().items() if kind.evaluate])
    command: click.Command = code_at(all_kinds()[chosen.kind].evaluate)
    with command.make_context("fstlang evaluate MODEL", list(rest), obj=chosen) as context:
        command.invoke(context)
