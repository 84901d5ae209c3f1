"""`fstlang export`."""

from pathlib import Path

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.opening import ModelOptions, model_in
from fstlang.base.diagnostics import FstlangError
from fstlang.base.files import ending_of
from fstlang.base.progress import announce
from fstlang.io.outputs import FileFormat, check_ending, refuse_to_overwrite, write_output
from fstlang.models.registry import KINDS, kind_of
from fstlang.output.jobs import print_bytes
from fstlang.output.messages import showing_progress

_EXPORTS = {name: kind.exports for name, kind in sorted(KINDS.items()) if kind.exports}
_FORMATS = "; ".join(f"{name}: {', '.join(f.name for f in exports)}" for name, exports in _EXPORTS.items())


@click.command()
@options.model
@options.output_file("The file to write, if any.", required=False)
@click.option(
    "--format",
    "format_name",
    metavar="NAME",
    help=f"By default the output's ending, or else the first for the kind of model ({_FORMATS}).",
)
@click.option("--generator", is_flag=True, help="For HFST and lttoolbox: write the generator, not the analyser.")
def export(model: ModelOptions, output: Path | None, format_name: str | None, generator: bool) -> None:
    """Write a model in another tool's format.

    \b
      fstlang export english -o english.att
      fstlang export english --generator -o generator.hfstol
    """
    chosen = model_in(model.bundle(), _EXPORTS)
    kind = kind_of(chosen)
    exports = {file_format.name: file_format for file_format in kind.exports}
    format_name = format_name or _format_named_by(output, list(exports.values()))
    if format_name not in exports:
        raise click.BadParameter(f"{chosen.noun} exports to {', '.join(exports)}", param_hint="--format")
    if generator and format_name not in kind.directed_exports:
        choices = ", ".join(name for other in KINDS.values() for name in other.directed_exports)
        message = f"it is for the formats that hold one direction of a machine ({choices}), and not for {format_name}"
        raise click.BadParameter(message, param_hint="--generator")
    if output:
        refuse_to_overwrite([output])
        try:
            check_ending(output, exports[format_name])
        except FstlangError as error:
            choices = ", ".join(dict.fromkeys(file_format.endings[0] for file_format in exports.values()))
            message = f"{error.diagnostics[0].message}; {chosen.noun} exports to {choices}"
            raise click.BadParameter(message, param_hint="-o") from None
    with showing_progress():
        announce(f"writing {chosen.name} as {format_name}")
        data = (kind.export_generator if generator else kind.export)(chosen, format_name)
    if output:
        write_output(output, exports[format_name], [data])
    else:
        print_bytes(data)


def _format_named_by(output: Path | None, formats: list[FileFormat]) -> str:
    """Users of OpenFst and of foma both end their binaries in .fst, so that one needs --format."""
    ending = ending_of(output) if output else ""
    double = Path(output.name.lower().removesuffix(".gz")).with_suffix("").suffix + ending if output and ending else ""
    named = (found for wanted in (double, ending) for found in formats if wanted in found.endings and wanted != ".fst")
    return next(named, formats[0]).name
