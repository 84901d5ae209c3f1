"""The commands, as the repl runs them on a model that it holds in memory."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NoReturn

import click

from fstlang.apps.cli.common import showing_progress
from fstlang.base.diagnostics import FstlangError
from fstlang.base.model import Model
from fstlang.io import compiled
from fstlang.models.registry import kind_of


class _NoInput:
    """Stands in for standard input, which holds the repl's own next lines."""

    def isatty(self) -> bool:
        return False

    def __getattr__(self, _name: str) -> NoReturn:
        raise FstlangError("this command needs an input", hint="write it after the command")


class LentCommands:
    working = staticmethod(showing_progress)

    def __init__(self, context: click.Context, folder: Path, own: Sequence[str]) -> None:
        """Models are handed over as compiled files in `folder`. The commands in `own` are the repl's to run."""
        self.root = context.find_root()
        self.folder = folder
        self.own = own
        self._written: dict[int, Model] = {}

    def _command(self, name: str) -> click.Command:
        assert isinstance(self.root.command, click.Group)
        command = self.root.command.get_command(self.root, name)
        assert command
        return command

    @cached_property
    def commands(self) -> dict[str, str]:
        assert isinstance(self.root.command, click.Group)
        names = [name for name in self.root.command.list_commands(self.root) if name not in (*self.own, "serve")]
        found = {name: self._command(name) for name in names}
        return {
            name: command.get_short_help_str(70)
            for name, command in found.items()
            if command.params and command.params[0].name == "model"
        }

    def run(self, command: str, models: Sequence[Model], arguments: Sequence[str]) -> None:
        files = [self._file_of(model, slot) for slot, model in enumerate(reversed(models))][::-1]
        self._invoke(command, [*files, *arguments], takes_sentence=models[-1].kind != "transducer")

    def answer(self, model: Model, text: str) -> None:
        command, *options = kind_of(model).command.split()
        self._invoke(command, [*options, self._file_of(model, 0), "--", text], takes_sentence=True)

    def _file_of(self, model: Model, slot: int) -> str:
        path = self.folder / f"{slot}{compiled.SUFFIX}"
        if self._written.get(slot) is not model:
            compiled.write(compiled.Bundle(model.name, {model.name: lambda: model}), path)
            self._written[slot] = model
        return str(path)

    def _invoke(self, name: str, arguments: list[str], *, takes_sentence: bool) -> None:
        command = self._command(name)
        nothing: Any = _NoInput()
        stdin, sys.stdin = sys.stdin, nothing
        try:
            with (
                suppress(click.exceptions.Exit, SystemExit),
                command.make_context(name, arguments, self.root) as context,
            ):
                if takes_sentence and context.params.get("inputs"):
                    context.params["inputs"] = (" ".join(context.params["inputs"]),)
                command.invoke(context)
        finally:
            sys.stdin = stdin
            sys.stdout.flush()
