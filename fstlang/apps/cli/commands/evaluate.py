"""`fstlang evaluate`."""

from functools import partial
from pathlib import Path

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.opening import ModelOptions, model_in
from fstlang.base.files import Files
from fstlang.base.model import Model
from fstlang.io.lines import Input
from fstlang.models.evaluating import EvaluationOption, Evaluator, OptionError
from fstlang.models.kind import Kind
from fstlang.models.registry import KINDS, kind_of
from fstlang.models.results import Tables
from fstlang.output.messages import showing_progress
from fstlang.output.table import Formatter


def _option(option: EvaluationOption) -> click.Option:
    name, purpose, takes, default, metavar, is_repeatable = option
    make = partial(click.Option, [name], help=purpose, metavar=metavar, multiple=is_repeatable)
    if not isinstance(takes, type):
        return make(type=click.Choice(takes) if isinstance(takes, list) else click.IntRange(*takes), default=default)
    if takes is bool:
        return make(is_flag=True)
    return make(type=click.Path(dir_okay=False, path_type=Path) if takes is Path else takes, default=default)


def command_for(evaluator: Evaluator) -> click.Command:
    """What follows MODEL. The model is its context's object."""

    @click.command(params=list(map(_option, evaluator.options)), help=evaluator.help)
    @click.argument("data", nargs=-1, required=True, type=click.Path(path_type=Path))
    @options.format_of(Tables)
    @options.input_encoding
    @click.pass_obj
    def command(model: Model, /, data: tuple[Path, ...], out: Formatter, source: Input, **given: object) -> None:
        try:
            with showing_progress():
                report = evaluator.run(model, data, Files(source.encoding), **given)
        except OptionError as error:
            message, *option = error.args
            raise click.BadParameter(message, param_hint=option[0]) if option else click.UsageError(message) from None
        out.print(report)

    return command


EVALUATED = {name: kind for name, kind in sorted(KINDS.items()) if kind.offers(Kind.evaluator)}


class _Evaluate(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for purpose, evaluator in {kind.evaluator().help: kind.evaluator() for kind in EVALUATED.values()}.items():
            nouns = [kind.model_class().noun for kind in EVALUATED.values() if kind.evaluator().help == purpose]
            with formatter.section("For " + " or ".join(nouns)):
                formatter.write_text(purpose)
                listed = (p for p in command_for(evaluator).params if isinstance(p, click.Option))
                formatter.write_dl([record for option in listed if (record := option.get_help_record(ctx))])


@click.command(cls=_Evaluate, context_settings={"ignore_unknown_options": True})
@options.model
@click.argument("rest", nargs=-1, type=click.UNPROCESSED, metavar="DATA...")
def evaluate(model: ModelOptions, rest: tuple[str, ...]) -> None:
    """Measure a model against data with known answers.

    What is measured, and the options that may follow MODEL, depend on the kind of model.
    """
    chosen = model_in(model.bundle(["tagger", "speller"]), EVALUATED)
    command = command_for(kind_of(chosen).evaluator())
    with command.make_context("fstlang evaluate MODEL", list(rest), obj=chosen) as context:
        command.invoke(context)
