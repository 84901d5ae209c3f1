"""The arguments and options that commands share, so that each has one name and one meaning."""

import sys
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import click

from fstlang.apps.cli.completion import complete_model
from fstlang.base.decoding import check_encoding
from fstlang.base.diagnostics import FstlangError, FstlangWarning
from fstlang.base.settings import DEFAULT_SETTINGS

Command = TypeVar("Command", bound=Callable[..., Any])

USUAL_FORMATS = ("text", "tsv", "json")


def _encoding(_context: click.Context, _parameter: click.Parameter, name: str) -> str:
    try:
        check_encoding(name)
    except FstlangError as error:
        raise click.BadParameter(error.diagnostics[0].message) from None
    return name


def _refuse_warning(message: Warning | str, *_details: object) -> None:
    raise FstlangError(str(message))


def _setting(context: click.Context, parameter: click.Parameter, value: Any) -> None:
    if parameter.name == "encoding":
        _encoding(context, parameter, value)
    if parameter.name == "strict" and value:
        # The compiler refuses its own warnings. These are the ones that come while answering or exporting.
        context.with_resource(warnings.catch_warnings(action="always", category=FstlangWarning))
        warnings.showwarning = _refuse_warning  # type: ignore[assignment]
    so_far = context.params.get("settings", DEFAULT_SETTINGS)
    context.params["settings"] = so_far._replace(**{str(parameter.name): value})


def settings_options(command: Command) -> Command:
    """--encoding, --resolve-conflicts and --strict, which reach the command as one parameter, `settings`."""
    option = partial(click.option, expose_value=False, callback=_setting)
    encoding = option("--encoding", default="utf-8", metavar="NAME", help="The encoding of the sources, if not UTF-8.")
    resolve = option(
        "--resolve-conflicts", is_flag=True, help="Of two <= rules in conflict, let the more specific win."
    )
    strict = option("--strict", is_flag=True, help="Make any warning an error.")
    return encoding(resolve(strict(command)))


data_argument = click.argument("data", nargs=-1, required=True, type=click.Path(path_type=Path))
inputs_argument = click.argument("inputs", nargs=-1, metavar="[INPUT]...")
use_option = click.option("--use", metavar="NAME", help="The definition to use, if not the file's last.")
input_encoding_option = click.option(
    "--input-encoding",
    default="utf-8",
    metavar="NAME",
    callback=_encoding,
    help="The encoding of the input, if not UTF-8.",
)


def model_argument(name: str, **settings: Any) -> Callable[[Command], Command]:
    return click.argument(name, shell_complete=complete_model, **settings)


def model_options(command: Command) -> Command:
    """MODEL, --use and the settings."""
    return model_argument("model")(use_option(settings_options(command)))


tokenized_option = click.option(
    "--tokenized", is_flag=True, help="The input is one sentence a line, with spaces between its tokens."
)
tokenizer_option = click.option("--tokenizer", metavar="MODEL", help="A tokenizer to use in place of the shipped one.")
wrapped_option = click.option(
    "--wrapped", is_flag=True, help="Sentences run on over line ends; only an empty line is sure to end one."
)


def text_options(command: Command) -> Command:
    """--tokenized, --tokenizer and --wrapped."""
    return tokenized_option(tokenizer_option(wrapped_option(command)))


def _at_most(most: int) -> Callable[[click.Context, click.Parameter, int | None], int | None]:
    """Unlike a range, it keeps a bound that nobody needs to know out of the help."""

    def checked(_context: click.Context, _parameter: click.Parameter, count: int | None) -> int | None:
        if count is not None and not 1 <= count <= most:
            raise click.BadParameter(f"give a number from 1 to {most:,}")
        return count

    return checked


def best_option(default: int | None = None, most: int = 10**9) -> Callable[[Command], Command]:
    purpose = "Keep the best N results of each input."
    return click.option(
        "--best", type=int, callback=_at_most(most), default=default, show_default=True, metavar="N", help=purpose
    )


def limit_option(purpose: str, default: int | None = None) -> Callable[[Command], Command]:
    """--limit is the length of a list that the command makes by itself."""
    return click.option(
        "--limit", type=int, callback=_at_most(10**18), default=default, show_default=True, metavar="N", help=purpose
    )


def format_option(*more: str) -> Callable[[Command], Command]:
    """--format for results: the usual three, and `more`."""
    return click.option(
        "--format",
        "output_format",
        type=click.Choice(list(dict.fromkeys([*USUAL_FORMATS, *more]))),
        default=lambda: "text" if sys.stdout.isatty() else "tsv",
        help="How to print results.  [default: text on a terminal, else tsv]",
    )


def report_format_option(*more: str) -> Callable[[Command], Command]:
    """--format for a report, which has no rows and so is text in a pipe too."""
    choices = click.Choice(["text", "json", *more])
    return click.option(
        "--format", "output_format", type=choices, default="text", show_default=True, help="How to print the report."
    )


def one_of(**options: object) -> str | None:
    """Each option is named as on the command line, and is true if it was given."""
    given = [name for name, value in options.items() if value]
    if len(given) > 1:
        raise click.UsageError(f"--{given[0]} and --{given[1]} cannot be given together")
    return given[0] if given else None
