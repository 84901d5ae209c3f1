"""The arguments and options that commands share, so that each has one name and one meaning.

Those that belong together reach a command as one parameter: `model`, `source`, `text` or `out`.
"""

import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click
from click.core import ParameterSource

from fstlang.apps.cli.opening import ModelOptions, TextOptions, held_models, input_arguments, standard_input
from fstlang.base.decoding import check_encoding
from fstlang.base.diagnostics import FstlangError
from fstlang.base.model import Model
from fstlang.io.lines import Input
from fstlang.loading.models import shipped_names
from fstlang.output.messages import handle_warnings
from fstlang.output.table import Formatter, default_format, formats_of

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

Command = TypeVar("Command", bound=Callable[..., object])

_gathered = partial(click.option, expose_value=False)


def complete_model(_context: click.Context, _parameter: click.Parameter, typed: str) -> list["CompletionItem"]:
    """What Tab offers: shipped grammars and files. A shell takes either our list or its own files, never both."""
    from click.shell_completion import CompletionItem

    if not (shipped := [name for name in shipped_names() if name.startswith(typed)]):
        return [CompletionItem(typed, type="file")]
    here = [path for path in sorted(Path().iterdir()) if path.name.startswith(typed) and path.name[0] != "."]
    return [
        *(CompletionItem(name, help="shipped grammar") for name in shipped),
        *(CompletionItem(f"{path.name}/" if path.is_dir() else path.name) for path in here),
    ]


def _known_encoding(name: str) -> str:
    try:
        check_encoding(name)
    except FstlangError as error:
        raise click.BadParameter(error.diagnostics[0].message) from None
    return name


def _into_model(context: click.Context, parameter: click.Parameter, value: object) -> None:
    chosen, name = context.params.setdefault("model", ModelOptions()), str(parameter.name)
    if name not in chosen.settings._fields:
        setattr(chosen, name, value)
        return
    chosen.settings = chosen.settings._replace(**{name: _known_encoding(str(value)) if name == "encoding" else value})
    if name == "strict" and value:
        # The compiler refuses its own warnings. These are the ones that come while answering or exporting.
        context.with_resource(warnings.catch_warnings())
        handle_warnings(strict=True)


model_argument = partial(click.argument, shell_complete=complete_model)
_model_option = partial(_gathered, callback=_into_model)
use = _model_option("--use", metavar="NAME", help="The definition to use, if not the file's last.")
use_for_tests = _model_option("--use", metavar="NAME", help="Test only this definition.")


def settings(command: Command) -> Command:
    """--encoding, --resolve-conflicts, --strict, --omit and --variant."""
    option = _model_option
    encoding = option("--encoding", default="utf-8", metavar="NAME", help="The encoding of the sources, if not UTF-8.")
    resolve = option(
        "--resolve-conflicts", is_flag=True, help="Of two <= rules in conflict, let the more specific win."
    )
    strict = option("--strict", is_flag=True, help="Make any warning an error.")
    omit = option("--omit", multiple=True, metavar="MARK", help="Leave out the lines whose comment holds this mark.")
    variant = option("--variant", multiple=True, metavar="NAME", help="Choose a v, vl, vr or alt of a .dix.")
    return encoding(resolve(strict(omit(variant(command)))))


def model(command: Command) -> Command:
    """MODEL, --use and the settings."""
    return model_argument("name", metavar="MODEL", expose_value=False, callback=_into_model)(use(settings(command)))


def _source_in(context: click.Context) -> Input:
    if "source" not in context.params:
        context.params["source"] = Input(standard_input())
        context.meta.setdefault("sources", []).append(context.params["source"])  # for the exit status
    source: Input = context.params["source"]
    return source


def _set_inputs(context: click.Context, _parameter: click.Parameter, texts: tuple[str, ...]) -> None:
    is_one_sentence = any(held.kind != "transducer" for held in held_models().values())  # the repl needs no quotes
    if texts:
        _source_in(context).arguments = input_arguments([" ".join(texts)] if is_one_sentence else texts)


def _set_encoding(context: click.Context, _parameter: click.Parameter, name: str) -> None:
    _source_in(context).encoding = _known_encoding(name)


inputs = click.argument("inputs", nargs=-1, metavar="[INPUT]...", expose_value=False, callback=_set_inputs)
input_encoding = _gathered(
    "--input-encoding",
    default="utf-8",
    metavar="NAME",
    callback=_set_encoding,
    help="The encoding of the input, if not UTF-8.",
)


def _into_text(context: click.Context, parameter: click.Parameter, value: object) -> None:
    setattr(context.params.setdefault("text", TextOptions()), str(parameter.name), value)


_text_option = partial(_gathered, callback=_into_text)
tokenized = _text_option(
    "--tokenized", is_flag=True, help="The input is one sentence a line, with spaces between its tokens."
)
tokenizer = _text_option("--tokenizer", metavar="MODEL", help="The rules, or the morphology, to find the words with.")
wrapped = _text_option(
    "--wrapped", is_flag=True, help="Sentences run on over line ends; only an empty line is sure to end one."
)


def text(command: Command) -> Command:
    """--tokenized, --tokenizer and --wrapped."""
    return tokenized(tokenizer(wrapped(command)))


def _number(name: str, purpose: str, default: int | None, most: int) -> Callable[[Command], Command]:
    """Unlike a range, it keeps a bound that nobody needs to know out of the help."""

    def checked(_context: click.Context, _parameter: click.Parameter, count: int | None) -> int | None:
        if count is not None and not 1 <= count <= most:
            raise click.BadParameter(f"give a number from 1 to {most:,}")
        return count

    return click.option(name, type=int, callback=checked, default=default, show_default=True, metavar="N", help=purpose)


def best(default: int | None = None, most: int = 10**9) -> Callable[[Command], Command]:
    return _number("--best", "Keep the best N results of each input.", default, most)


def limit(purpose: str, default: int | None = None) -> Callable[[Command], Command]:
    """--limit is the length of a list that the command makes by itself."""
    return _number("--limit", purpose, default, 10**18)


def output_file(purpose: str, *, required: bool = True) -> Callable[[Command], Command]:
    path = click.Path(dir_okay=False, path_type=Path)
    return click.option("-o", "--output", required=required, type=path, help=purpose)


def require_picture(output: Path) -> None:
    from fstlang.workbench.drawing.pictures import format_for

    try:
        format_for(output)
    except FstlangError as error:
        raise click.BadParameter(error.diagnostics[0].hint, param_hint="-o") from None


def format_of(*result_types: type | str) -> Callable[[Command], Command]:
    """--format, with all that the table of writers has for those results. A report has no rows, so no tsv."""
    choices = formats_of(*result_types)
    option = partial(click.option, "--format", "out", type=click.Choice(choices), callback=lambda *c: Formatter(c[-1]))
    if "tsv" in choices:
        return option(default=default_format, help="How to print results.  [default: text on a terminal, else tsv]")
    return option(default="text", show_default=True, help="How to print the report.")


def one_of(**options: object) -> str | None:
    """Each option is named as on the command line, and is true if it was given."""
    given = [name for name, value in options.items() if value]
    if len(given) > 1:
        raise click.UsageError(f"--{given[0]} and --{given[1]} cannot be given together")
    return given[0] if given else None


def refuse(model: Model, **options: object) -> None:
    """For options that mean nothing to this model, given as to `one_of`."""
    if given := next((name for name, value in options.items() if value), None):
        raise click.UsageError(f"--{given} is not for {model.noun}, such as {model.name}")


def refuse_without(needed: str, is_given: bool, **options: object) -> None:
    """For options, given as to `one_of`, that only change what another does."""
    if not is_given and (given := next((name for name, value in options.items() if value), None)):
        raise click.UsageError(f"--{given.replace('_', '-')} needs --{needed}")


def is_format_given() -> bool:
    return click.get_current_context().get_parameter_source("out") == ParameterSource.COMMANDLINE


def stream_format(out: Formatter, *offered: str) -> str:
    """The first is the default."""
    if not is_format_given():
        return offered[0]
    if out.name not in offered:
        raise click.UsageError(f"--stream is written as {' or '.join(offered)}, not as {out.name}")
    return out.name


def refuse_format(model: Model, out: Formatter, *result_types: type) -> None:
    refuse(model, **{f"format {out.name}": not any(map(out.takes, result_types))})
