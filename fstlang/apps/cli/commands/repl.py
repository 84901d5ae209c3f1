"""`fstlang repl`."""

import sys
from collections.abc import Sequence
from contextlib import suppress

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.opening import ModelOptions, needs_extra
from fstlang.base.diagnostics import FstlangError
from fstlang.base.model import Model
from fstlang.io.lines import Input
from fstlang.loading.models import locate_all


@click.command()
@options.model_argument("models", nargs=-1, metavar="[MODEL]...")
@options.use
@options.settings
@options.input_encoding
def repl(models: tuple[str, ...], model: ModelOptions, source: Input) -> None:
    """Define a grammar and try it, line by line. Sources are read again when they change.

    Several sources are applied in order, lexical side first. :help lists the commands.

    \b
      fstlang repl
      fstlang repl english
      fstlang repl stems.lexc rules.twol
    """
    from fstlang.apps.repl.interpreter import Interpreter
    from fstlang.apps.repl.lines import statements

    if model.use and not models:
        raise click.UsageError("--use needs a MODEL")
    paths = [path for name in models for path in locate_all(name)]
    if is_terminal := sys.stdin.isatty():
        with needs_extra("repl"):
            from fstlang.apps.repl.terminal import converse
        click.echo("Type a word to try it, or a declaration. :help lists the commands, and Ctrl-D leaves.")
    interpreter = Interpreter(_ModelCommands(click.get_current_context().find_root()), model.settings)
    if paths:
        interpreter.attempt(lambda: interpreter.open(paths, model.use))
    if is_terminal:
        converse(interpreter)
        return
    for statement in statements(line for block in source.word_blocks() for line in block.lines):
        interpreter.execute(statement)
        if interpreter.has_quit:
            break
    source.has_errors |= interpreter.has_failed


class _ModelCommands:
    """For lines such as `:parse --chart the cat`, whose options mean what they mean on the command line."""

    def __init__(self, root: click.Context) -> None:
        assert isinstance(root.command, click.Group)
        self.root, self.group = root, root.command

    def summaries(self) -> dict[str, str]:
        found = {name: self.group.get_command(self.root, name) for name in self.group.list_commands(self.root)}
        return {
            name: c.get_short_help_str(70)
            for name, c in found.items()
            if c and c.params[:1] and c.params[0].metavar == "MODEL"
        }

    def run(self, name: str, models: Sequence[Model], arguments: Sequence[str]) -> None:
        command = self.group.get_command(self.root, name)
        assert command
        held = {f"<model {number}>": model for number, model in enumerate(models)}
        try:
            with (
                suppress(click.exceptions.Exit),
                command.make_context(name, [*held, *arguments], self.root, obj=held) as context,
            ):
                command.invoke(context)
        except click.ClickException as error:
            raise FstlangError(error.format_message()) from None
