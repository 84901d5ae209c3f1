"""`fstlang compile`."""

import sys
from pathlib import Path

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.opening import ModelOptions
from fstlang.base.diagnostics import FstlangError, render
from fstlang.io import compiled
from fstlang.io.outputs import write_output
from fstlang.loading.models import is_named_like_a_source, locate_all
from fstlang.output.messages import show_warnings, showing_progress


@click.command()
@options.model_argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@options.output_file("The .fstc file to write.")
@options.use
@options.settings
@click.option("--morphs", is_flag=True, help="Store the morphs, even if the grammar has no glosses or paradigms.")
@click.option("--all-messages", is_flag=True, help="List every error and warning, however many are alike.")
def compile(sources: tuple[str, ...], output: Path, model: ModelOptions, morphs: bool, all_messages: bool) -> None:
    """Compile sources into one file that loads at once.

    Several sources are applied in order, the lexical side first.

    \b
      fstlang compile nouns.fstl -o nouns.fstc
    """
    from fstlang.loading.building import build_files
    from fstlang.loading.cache import note_origin

    if is_named_like_a_source(output):
        raise click.BadParameter(f"{output} is named like a source; end it in {compiled.SUFFIX}", param_hint="-o")
    paths = [path for source in sources for path in locate_all(source)]
    try:
        with showing_progress():
            build = build_files(paths, model.use, model.settings)
            build.hold_morphs(always=morphs)
            write_output(output, compiled.FORMAT, compiled.encode(build.bundle))
    except FstlangError as error:
        sys.exit(render(error.diagnostics, everything=all_messages))
    note_origin(output, paths, model.use, model.settings, build.compiler.files)
    show_warnings(render(build.warnings, everything=all_messages))
    if sys.stderr.isatty():
        click.echo(f"wrote {build.chosen.name} to {output} ({output.stat().st_size:,} bytes)", err=True)
