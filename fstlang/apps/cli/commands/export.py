"""`fstlang export`."""

from pathlib import Path

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.opening import ModelOptions, model_in
from fstlang.io.outputs import write_output
from fstlang.models.exporting import WrongFormat, exported
from fstlang.models.registry import KINDS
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
    try:
        with showing_progress():
            file_format, data = exported(chosen, output, format_name, generator)
    except WrongFormat as error:
        option = "-o" if error.parameter == "output" else f"--{error.parameter}"
        raise click.BadParameter(str(error), param_hint=option) from None
    if output:
        write_output(output, file_format, [data])
    else:
        print_bytes(data)
