"""`fstlang test`."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING

import click

from fstlang.apps.cli.common import build_model, show_warnings, showing_progress
from fstlang.apps.cli.options import model_argument, report_format_option, settings_options
from fstlang.apps.cli.streams import emit, json_line
from fstlang.base.diagnostics import FstlangError, render
from fstlang.base.files import Files
from fstlang.base.settings import CompileSettings

if TYPE_CHECKING:
    from fstlang.models.testing import Outcome

TABLE_ENDINGS = {".yaml", ".yml", ".tsv", ".csv", ".txt"}
EXPLAINED = 20


def _is_table(name: str) -> bool:
    """UniMorph's files have no ending at all."""
    endings = Path(name.lower().removesuffix(".gz")).suffix
    return endings in TABLE_ENDINGS or (not endings and Path(name).is_file())


@click.command()
@model_argument("sources", nargs=-1, required=True, metavar="MODEL... [TABLE]...")
@click.option("--use", metavar="NAME", help="Test only this definition.")
@settings_options
@click.option("--tags", type=click.Path(path_type=Path), help="A table from UniMorph features to the grammar's tags.")
@click.option("--imports", is_flag=True, help="Run the tests of imported files too.")
@click.option(
    "-v", "--verbose", is_flag=True, help=f"List the tests that pass, and explain more than {EXPLAINED} failures."
)
@report_format_option()
def test(
    sources: tuple[str, ...],
    use: str | None,
    settings: CompileSettings,
    tags: Path | None,
    imports: bool,
    verbose: bool,
    output_format: str,
) -> None:
    """Run the test blocks of each MODEL. With a TABLE, run UniMorph rows or GiellaLT's YAML tests on it.

    Each failure is explained, and makes the exit status 1.

    \b
      fstlang test nouns.fstl
      fstlang test sme.lexc,sme.twolc nouns.yaml
    """
    tables = [Path(name) for name in sources[1:] if _is_table(name)]
    passed = failed = 0
    for model in (name for at, name in enumerate(sources) if not at or not _is_table(name)):
        for outcome in _outcomes(model, tables, use, settings, tags, imports):
            if output_format == "json":
                fault = outcome.failure and outcome.failure.message
                emit(json_line({"place": str(outcome.assertion.span), "passed": not fault, "message": fault}))
            elif outcome.failure:
                click.echo(str(outcome.failure))
                if (verbose or failed < EXPLAINED) and (explanation := outcome.explain()):
                    click.echo(indent(explanation, "    ") + "\n")
            elif verbose:
                click.echo(f"{outcome.assertion.span}: passed")
            failed += outcome.failure is not None
            passed += outcome.failure is None
    if not passed + failed:
        raise FstlangError("there are no tests to run", hint="add a block such as: test Name { fox+N+PL <-> foxes }")
    if output_format == "text":
        click.echo(f"{passed} passed, {failed} failed")
    sys.exit(1 if failed else 0)


def _outcomes(
    model: str, tables: list[Path], use: str | None, settings: CompileSettings, tags: Path | None, imports: bool
) -> Iterator[Outcome]:
    from fstlang.models.machine.paradigm_tests import read_giella_yaml, read_tag_map, read_unimorph
    from fstlang.models.testing import outcome_of, run_tests

    build = build_model(model, use, settings)
    show_warnings(render(build.warnings))
    if not tables:
        with showing_progress():
            outcomes = list(run_tests(build, use, imported_too=imports))
        yield from outcomes
    files = Files(settings.encoding)
    for path in tables:
        source = files.read(path)
        is_yaml = {".yaml", ".yml"} & {ending.lower() for ending in path.suffixes}
        assertions = (
            read_giella_yaml(source)
            if is_yaml
            else read_unimorph(source, read_tag_map(files.read(tags)) if tags else {})
        )
        yield from (outcome_of(assertion, build, build.chosen) for assertion in list(assertions))
