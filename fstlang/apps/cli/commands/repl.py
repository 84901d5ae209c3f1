"""`fstlang repl`."""

import sys
from pathlib import Path

import click

from fstlang.apps.cli.common import needs_extra
from fstlang.apps.cli.options import input_encoding_option, model_argument, settings_options, use_option
from fstlang.apps.cli.streams import input_batches
from fstlang.base.settings import CompileSettings


@click.command()
@model_argument("models", nargs=-1, metavar="[MODEL]...")
@use_option
@settings_options
@input_encoding_option
@click.pass_context
def repl(
    context: click.Context, models: tuple[str, ...], use: str | None, settings: CompileSettings, input_encoding: str
) -> None:
    """Define a grammar and try it, line by line. Sources are read again when they change.

    Several sources are applied in order, lexical side first. :help lists the commands.

    \b
      fstlang repl
      fstlang repl english
      fstlang repl stems.lexc rules.twol
    """
    from tempfile import TemporaryDirectory

    from fstlang.apps.cli.lent_commands import LentCommands
    from fstlang.apps.repl.interpreter import COMMANDS, Interpreter
    from fstlang.apps.repl.lines import statements
    from fstlang.loading.models import locate_all

    if use and not models:
        raise click.UsageError("--use needs a MODEL")
    paths = [path for model in models for path in locate_all(model)]
    if is_terminal := sys.stdin.isatty():
        with needs_extra("repl"):
            from fstlang.apps.repl.terminal import converse
        click.echo("Type a word to try it, or a declaration. :help lists the commands, and Ctrl-D leaves.")
    with TemporaryDirectory(prefix="fstlang-") as folder:
        interpreter = Interpreter(LentCommands(context, Path(folder), list(COMMANDS)), settings)
        if paths:
            interpreter.attempt(lambda: interpreter.open(paths, use))
        if is_terminal:
            converse(interpreter)
            return
        for statement in statements(line for batch in input_batches((), input_encoding) for line in batch):
            interpreter.execute(statement)
            if interpreter.has_quit:
                break
    if interpreter.has_failed:
        sys.exit(1)
