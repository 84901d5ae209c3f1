"""`fstlang cluster`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.commands.parse import parse, parse_job
from fstlang.apps.cli.commands.tag import tag, tag_job
from fstlang.apps.cli.opening import ModelOptions, TextOptions, needs_extra
from fstlang.apps.cluster.corpus import check_outputs, files_in, outputs_for
from fstlang.base.diagnostics import FstlangError
from fstlang.io.lines import Input
from fstlang.io.outputs import check_ending
from fstlang.models.ngram.declaration import DEFAULT_ORDER
from fstlang.models.ngram.kind import COUNTS
from fstlang.models.ngram.limits import MAX_ORDER
from fstlang.output.jobs import Job
from fstlang.output.messages import show_warnings, showing_progress
from fstlang.output.table import Formatter

if TYPE_CHECKING:
    from fstlang.apps.cluster.runs import ClusterRun


@click.group()
def cluster() -> None:
    """Analyse, tag or count many files on a Dask cluster.

    All machines must see the inputs and the output at the same paths. A FILE may be gzipped, or be a folder.

    \b
      fstlang cluster parse english corpus/ --text -o analyses/ --scheduler tcp://head:8786
      fstlang cluster tag pos.fstc corpus/ --format conllu -o tagged/ --scheduler tcp://head:8786
      fstlang cluster count corpus/ --order 3 -o counts.tsv --scheduler tcp://head:8786
    """


def _corpus_options(command: options.Command) -> options.Command:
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
def _running_on(scheduler: str, folder: Path) -> Iterator["ClusterRun"]:
    with needs_extra("cluster"):
        from fstlang.apps.cluster.runs import running_on
    with showing_progress(), running_on(scheduler, folder) as run:
        yield run


def _add_over_files(single: click.Command, job_for: Callable[..., Job]) -> None:
    """A command with the options of `single`, and with files in place of its inputs."""

    @cluster.command(
        single.name,
        params=[parameter for parameter in single.params if parameter.name != "inputs"],
        help=f"Run `fstlang {single.name}` on each file. The answers to a.txt go to a.txt.tsv, or as --format says.",
    )
    @_corpus_options
    @click.option(
        "-o", "--output", required=True, type=click.Path(file_okay=False, path_type=Path), help="The folder to fill."
    )
    def command(
        paths: tuple[Path, ...],
        scheduler: str,
        output: Path,
        model: ModelOptions,
        source: Input,
        out: Formatter,
        **given: object,
    ) -> None:
        if not options.is_format_given():
            out = Formatter("apertium" if given.get("stream") else "tsv")  # even on a terminal
        files = files_in(paths, output)
        outputs = outputs_for(files, output, out.name)
        check_outputs(outputs, files)
        job, failures = job_for(model, out, **given), 0
        check_outputs(outputs, files)  # again, now that the models are read
        with _running_on(scheduler, output) as run:
            for outcome in run.answer(job, source.encoding, model.settings.strict, files, outputs):
                show_warnings(outcome.messages)
                failures += outcome.result is None
        if failures:
            raise FstlangError(f"{failures:,} of {len(files):,} files failed, and nothing was written for them")


_add_over_files(parse, parse_job)
_add_over_files(tag, tag_job)


@cluster.command()
@_corpus_options
@options.output_file("The table to write.")
@click.option(
    "--order",
    type=click.IntRange(1, MAX_ORDER),
    default=DEFAULT_ORDER,
    show_default=True,
    metavar="N",
    help="Count n-grams of up to N words.",
)
@click.option("--fold-case", is_flag=True, help="Count The and the as one word.")
@options.text
@options.input_encoding
def count(
    paths: tuple[Path, ...], scheduler: str, output: Path, order: int, fold_case: bool, text: TextOptions, source: Input
) -> None:
    """Count the n-grams of all the files into one table, which an ngram's setting `counts` reads."""
    from fstlang.apps.cluster.tasks import Counting

    tokenizer = text.open_tokenizer()
    files = files_in(paths, output)
    check_outputs([output], files)
    check_ending(output, COUNTS)
    with _running_on(scheduler, output.parent) as run:
        run.count(files, Counting(order, fold_case, tokenizer, text.wrapped, source.encoding), output)
