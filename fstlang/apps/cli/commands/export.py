"""`fstlang export`."""

from pathlib import Path

import click

from fstlang.apps.cli.common import model_in, open_model, showing_progress
from fstlang.apps.cli.options import model_options
from fstlang.apps.cli.streams import emit
from fstlang.base.diagnostics import FstlangError
from fstlang.base.files import ending_of
from fstlang.base.progress import announce
from fstlang.base.settings import CompileSettings
from fstlang.io.outputs import FileFormat, check_ending, refuse_to_overwrite, write_output
from fstlang.models.registry import KINDS, kind_of

_FORMATS = "; ".join(
    f"{name}: {', '.join(f.name for f in kind.exports)}" for name, kind in KINDS.items() if kind.exports
)


@click.command()
@model_options
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="The file to write, if any.")
@click.option(
    "--format",
    "output_format",
    metavar="NAME",
    help=f"By default the output's ending, or else the first for the kind of model ({_FORMATS}).",
)
def export(
    model: str, use: str | None, settings: CompileSettings, output: Path | None, output_format: str | None
) -> None:
    """Write a model in another tool's format.

    \b
      fstlang export english -o english.att
    """
    chosen = model_in(open_model(model, use, settings), [name for name, kind in KINDS.items() if kind.exports])
    exports = {file_format.name: file_format for file_format in kind_of(chosen).exports}
    output_format = output_format or _format_named_by(output, list(exports.values()))
    if output_format not in exports:
        raise click.BadParameter(f"{chosen.noun} exports to {', '.join(exports)}", param_hint="--format")
    if output:
        refuse_to_overwrite([output])
        try:
            check_ending(output, exports[output_format])
        except FstlangError as error:
            choices = ", ".join(dict.fromkeys(file_format.endings[0] for file_format in exports.values()))
            message = f"{error.diagnostics[0].message}; {chosen.noun} exports to {choices}"
            raise click.BadParameter(message, param_hint="-o") from None
    with showing_progress():
        announce(f"writing {chosen.name} as {output_format}")
        data = kind_of(chosen).export(chosen, output_format)
    if output:
        write_output(output, exports[output_format], [data])
    else:
        emit(data)


def _format_named_by(output: Path | None, formats: list[FileFormat]) -> str:
    """Users of OpenFst and of foma both end their binaries in .fst, so that one needs --format."""
    ending = ending_of(output) if output else ""
    return next((found for found in formats if ending in found.endings and ending != ".fst"), formats[0]).name
