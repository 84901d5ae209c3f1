"""`fstlang compile`."""

import sys
from pathlib import Path

import click

from fstlang.apps.cli.common import show_warnings, showing_progress
from fstlang.apps.cli.options import model_argument, settings_options, use_option
from fstlang.base.diagnostics import FstlangError, render
from fstlang.base.settings import CompileSettings
from fstlang.io.outputs import write_output


@click.command()
@model_argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@click.option(
    "-o", "--output", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The .fstc file to write."
)
@use_option
@settings_options
@click.option("--all-messages", is_flag=True, help="List every error and warning, however many are alike.")
def compile(
    sources: tuple[str, ...], output: Path, use: str | None, settings: CompileSettings, all_messages: bool
) -> None:
    """Compile sources into one file that loads at once.

    Several sources are applied in order, the lexical side first.

    \b
      fstlang compile nouns.fstl -o nouns.fstc
    """

    from fstlang.io import compiled
    from fstlang.loading.building import build_files
    from fstlang.loading.cache import note_origin
    from fstlang.loading.models import is_named_like_a_source, locate_all

    if is_named_like_a_source(output):
        raise click.BadParameter(f"{output} is named like a source; end it in {compiled.SUFFIX}", param_hint="-o")
    paths = [path for source in sources for path in locate_all(source)]
    try:
        with showing_progress():
            build = build_files(paths, use, settings)
            write_output(output, compiled.FORMAT, compiled.encode(build.bundle))
    except FstlangError as error:
        sys.exit(render(error.diagnostics, everything=all_messages))
    note_origin(output, paths, use, settings, build.compiler.files)
    show_warnings(render(build.warnings, everything=all_messages))
    if sys.stderr.isatty():
        click.echo(f"wrote {build.chosen.name} to {output} ({output.stat().st_size:,} bytes)", err=True)
