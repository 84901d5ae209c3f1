"""`fstlang cluster`."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fstlang.apps.cli.common import needs_extra, open_model, show_warnings, showing_progress
from fstlang.apps.cli.options import Command, input_encoding_option, text_options
from fstlang.apps.cli.running_text import chosen_tokenizer
from fstlang.apps.cluster.corpus import check_outputs, files_in, outputs_for
from fstlang.base.diagnostics import FstlangError
from fstlang.io.outputs import check_ending
from fstlang.models.ngram.declaration import DEFAULT_ORDER
from fstlang.models.ngram.kind import COUNTS
from fstlang.models.ngram.limits import MAX_ORDER

if TYPE_CHECKING:
    from fstlang.apps.cluster.runs import Run


@click.group()
def cluster() -> None:
    """Analyse, tag or count many files on a Dask cluster.

    All machines must see the inputs and the output at the same paths. A FILE may be gzipped, or be a folder.

    \b
      fstlang cluster parse english corpus/ --text -o analyses/ --scheduler tcp://head:8786
      fstlang cluster tag pos.fstc corpus/ --format conllu -o tagged/ --scheduler tcp://head:8786
      fstlang cluster count corpus/ --order 3 -o counts.tsv --scheduler tcp://head:8786
    """


def _corpus_options(command: Command) -> Command:
    files = click.argument("paths", nargs=-1, required=True, metavar="FILE...", type=click.Path(path_type=Path))
    scheduler = click.option(
        "--scheduler",
        required=True,
        envvar="DASK_SCHEDULER_ADDRESS",
        show_envvar=True,
        metavar="ADDRESS",
        help="The Dask scheduler to work for.",
    )
    return files(scheduler(command))


@contextmanager
def _running_on(scheduler: str, folder: Path) -> Iterator["Run"]:
    with needs_extra("cluster"):
        from fstlang.apps.cluster.runs import running_on
    with showing_progress(), running_on(scheduler, folder) as run:
        yield run


def _given_options(context: click.Context) -> Iterator[tuple[click.Option, Any]]:
    for option in context.command.params:
        if isinstance(option, click.Option) and option.name and option.expose_value:
            source = context.get_parameter_source(option.name)
            if source == click.core.ParameterSource.COMMANDLINE:
                yield option, context.params[option.name]


def _over_files(name: str) -> click.Command:
    """The command of that name, with files in place of its inputs."""
    single: click.Command = getattr(import_module(f"{__package__}.{name}"), name)

    @click.command(
        name,
        params=[parameter for parameter in single.params if parameter.name != "inputs"],
        help=f"Run `fstlang {name}` on each file. The answers to a.txt go to a.txt.tsv, or as --format says.",
    )
    @_corpus_options
    @click.option(
        "-o", "--output", required=True, type=click.Path(file_okay=False, path_type=Path), help="The folder to fill."
    )
    def command(paths: tuple[Path, ...], scheduler: str, output: Path, **given: Any) -> None:
        context = click.get_current_context()
        passed_on = {o: value for o, value in _given_options(context) if o.name in given.keys() - {"use"}}
        suffix = next((value for option, value in passed_on.items() if option.name == "output_format"), "tsv")
        files = files_in(paths, output)
        outputs = outputs_for(files, output, suffix)
        check_outputs(outputs, files)
        model = open_model(given["model"], given["use"], given["settings"]).model()
        with _running_on(scheduler, output) as run:
            arguments = [name, str(run.share(model)), *(["--strict"] if given["settings"].strict else [])]
            for option, value in passed_on.items():
                if option.metavar == "MODEL":
                    value = run.share(open_model(value, None, given["settings"]).model())
                arguments.append(option.opts[0] if option.is_flag else f"{option.opts[0]}={value}")
            check_outputs(outputs, files)  # again, now that the models are read
            _try_on_nothing(single, arguments[1:])
            failures = 0
            for answer in run.answer(arguments, dict(zip(files, outputs, strict=True))):
                show_warnings(answer.messages)
                failures += answer.result is None
        if failures:
            raise FstlangError(f"{failures:,} of {len(files):,} files failed, and nothing was written for them")

    return command


def _try_on_nothing(command: click.Command, arguments: list[str]) -> None:
    """Options that do not suit the model are refused once, here, and not once for each file."""
    with Path(os.devnull).open() as nothing:
        stdin, sys.stdin = sys.stdin, nothing
        try:
            with command.make_context(command.name, arguments, click.get_current_context().parent) as context:
                command.invoke(context)
        finally:
            sys.stdin = stdin


cluster.add_command(_over_files("parse"))
cluster.add_command(_over_files("tag"))


@cluster.command()
@_corpus_options
@click.option(
    "-o", "--output", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The table to write."
)
@click.option(
    "--order",
    type=click.IntRange(1, MAX_ORDER),
    default=DEFAULT_ORDER,
    show_default=True,
    metavar="N",
    help="Count n-grams of up to N words.",
)
@click.option("--fold-case", is_flag=True, help="Count The and the as one word.")
@text_options
@input_encoding_option
def count(
    paths: tuple[Path, ...], scheduler: str, output: Path, tokenizer: str | None, input_encoding: str, **how: Any
) -> None:
    """Count the n-grams of all the files into one table, which an ngram's setting `counts` reads."""
    from fstlang.apps.cluster.tasks import Counting

    splitter = chosen_tokenizer(how["tokenized"], tokenizer, how["wrapped"])
    files = files_in(paths, output)
    check_outputs([output], files)
    check_ending(output, COUNTS)
    with _running_on(scheduler, output.parent) as run:
        shared = run.share(splitter) if splitter else None
        run.count(files, Counting(tokenizer=shared, encoding=input_encoding, **how), output)
