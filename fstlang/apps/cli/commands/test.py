"""`fstlang test`."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.opening import ModelOptions
from fstlang.base.diagnostics import FstlangError, render
from fstlang.base.files import WORKBOOK, Files, ending_of
from fstlang.output.messages import show_warnings, showing_progress
from fstlang.output.table import Formatter

if TYPE_CHECKING:
    from fstlang.models.testing import Outcome

TABLE_ENDINGS = {".yaml", ".yml", ".tsv", ".csv", ".txt"}
EXPLAINED = 20

_pair_files = partial(click.option, multiple=True, metavar="FILE", type=click.Path(path_type=Path))


def _is_table(name: str) -> bool:
    """UniMorph's files have no ending at all."""
    endings = Path(name.lower().removesuffix(".gz")).suffix
    return endings in TABLE_ENDINGS or bool(WORKBOOK.fullmatch(name)) or (not endings and Path(name).is_file())


@click.command()
@options.model_argument("sources", nargs=-1, required=True, metavar="MODEL... [TABLE]...")
@options.use_for_tests
@options.settings
@click.option("--tags", type=click.Path(path_type=Path), help="A table from UniMorph features to the grammar's tags.")
@_pair_files("--pairs", help="A file of pair strings that the two-level rules must allow.")
@_pair_files("--wrong-pairs", help="A file of pair strings that they must not allow.")
@click.option("--imports", is_flag=True, help="Run the tests of imported files too.")
@click.option(
    "-v", "--verbose", is_flag=True, help=f"List the tests that pass, and explain more than {EXPLAINED} failures."
)
@options.format_of("ReportedTest")
def test(
    sources: tuple[str, ...],
    model: ModelOptions,
    tags: Path | None,
    pairs: tuple[Path, ...],
    wrong_pairs: tuple[Path, ...],
    imports: bool,
    verbose: bool,
    out: Formatter,
) -> None:
    """Run the test blocks of each MODEL, and the pair tests in its twolc comments.

    With a TABLE, run UniMorph rows or GiellaLT's YAML tests on it. Each failure is explained, and makes the exit
    status 1.

    \b
      fstlang test nouns.fstl
      fstlang test sme.lexc,sme.twolc nouns.yaml
      fstlang test sme.twolc --pairs good.txt --wrong-pairs bad.txt
    """
    from fstlang.models.testing import ReportedTest, Tally

    tables = [Path(name) for name in sources[1:] if _is_table(name)]
    pair_files = [*((path, True) for path in pairs), *((path, False) for path in wrong_pairs)]
    passed = failed = 0
    for name in (name for at, name in enumerate(sources) if not at or not _is_table(name)):
        for outcome in _outcomes(model.named(name), tables, pair_files, tags, imports):
            out.print(ReportedTest(outcome, verbose or failed < EXPLAINED, verbose))
            failed += outcome.failure is not None
            passed += outcome.failure is None
    if not passed + failed:
        hint = "add a block such as: test Name { fox+N+PL <-> foxes }"
        if {ending_of(Path(part)) for name in sources for part in name.split(",")} & {".lexc", ".twol", ".twolc"}:
            hint = "in the twolc file, write a lexical form and its surface form on two lines that begin with !!€"
            hint += "; or name a table of tests after MODEL"
        raise FstlangError("there are no tests to run", hint=hint)
    if out.takes(Tally):
        out.print(Tally(passed, failed))
    sys.exit(1 if failed else 0)


def _outcomes(
    model: ModelOptions, tables: list[Path], pair_files: list[tuple[Path, bool]], tags: Path | None, imports: bool
) -> Iterator["Outcome"]:
    from fstlang.models import pair_testing
    from fstlang.models.machine.paradigm_tests import read_giella_yaml, read_tag_map, read_unimorph
    from fstlang.models.testing import outcome_of, run_tests

    build = model.build()
    show_warnings(render(build.warnings))
    if not tables and not pair_files:
        with showing_progress():
            outcomes = list(run_tests(build, model.use, imported_too=imports))
            outcomes += pair_testing.run_comments(build, model.use, imported_too=imports)
        yield from outcomes
    files = Files(model.settings.encoding)
    for path, is_positive in pair_files:
        yield from pair_testing.run_file(build, files.read(path), is_positive=is_positive)
    for path in tables:
        source = files.read(path)
        if {".yaml", ".yml"} & {ending.lower() for ending in path.suffixes}:
            assertions = read_giella_yaml(source)
        elif ending_of(path) != ".csv" and "\t" not in source.text and build.chosen.kind == "twolevel":
            yield from pair_testing.run_file(build, source, is_positive=True)
            continue
        else:
            assertions = read_unimorph(source, read_tag_map(files.read(tags)) if tags else {})
        yield from (outcome_of(assertion, build, build.chosen) for assertion in list(assertions))
