"""The command group, and how every run ends."""

import errno
import io
import os
import pkgutil
import re
import sys
from importlib import import_module

import click

from fstlang import __version__
from fstlang.apps.cli import commands
from fstlang.base.diagnostics import Diagnostic, FstlangError
from fstlang.base.files import inputs_of_run
from fstlang.output.messages import handle_warnings


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [found.name for found in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = getattr(import_module(f"{commands.__name__}.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> None:
        inputs_of_run.clear()
        # Caught here because click would turn both into exit status 1.
        try:
            try:
                super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except OSError as error:
            is_closed_pipe = error.errno == errno.EINVAL and not error.filename and os.name == "nt"
            if not (is_closed_pipe or isinstance(error, BrokenPipeError)):
                raise
            _abandon_output()
            sys.exit(0)
        except click.UsageError as error:
            if hint := _hint_at_commas(error.message):
                raise click.UsageError(error.message + hint, error.ctx) from None
            raise
        except KeyboardInterrupt:
            sys.exit(130)
        if any(source.has_errors for source in ctx.meta.get("sources", ())):
            sys.exit(1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="fstlang")
def fstlang() -> None:
    """Compile grammars, and parse and generate with them.

    MODEL is a source, a compiled file, or the name of a grammar that ships with fstlang.

    \b
      fstlang parse english geese
      fstlang generate english fox+N+PL
    """


def _hint_at_commas(message: str) -> str:
    from fstlang.loading.models import is_named_like_a_source

    extra = re.search(r"unexpected extra arguments? \((.+)\)", message)
    if extra and is_named_like_a_source(extra[1]):
        return f"; join the sources with commas: MODEL,{extra[1].replace(' ', ',')}"
    return ""


def _abandon_output() -> None:
    """Python flushes standard output on exit, and would complain again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    handle_warnings(strict=False)
    try:
        # On Windows click would take the *, ? and ~ in a word or a pattern for parts of a file's name.
        fstlang(prog_name="fstlang", windows_expand_args=False)
    except FstlangError as error:
        sys.exit(str(error))
    except MemoryError:
        sys.exit(str(Diagnostic("out of memory")))
    except OSError as error:
        _abandon_output()
        sys.exit(str(Diagnostic(f"{error.filename or 'input or output'}: {error.strerror}")))
