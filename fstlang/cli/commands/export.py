"""`fstlang export`."""

from pathlib import Path

import click

from fstlang.cli.common import (
    model_in,
    open_model,
    showing_progress,
)
from fstlang.cli.options import (
    model_options,
)
from fstlang.cli.streams import emit
from fstlang.files import write_atomically
from fstlang.kinds import all_kinds, code_at, noun_of
from fstlang.progress import announce
from fstlang.settings import CompileSettings

_FORMATS = "; ".join(f"{name}: {', '.join(kind.exports)}" for name, kind in all_kinds().items() if kind.exports)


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
    if output and output.resolve() == Path(model).resolve():
        raise click.BadParameter(f"{output} is the model itself", param_hint="-o")
    chosen = model_in(open_model(model, use, settings), [name for name, kind in all_kinds().items() if kind.exports])
    exports = all_kinds()[chosen.kind].exports
    ending = output.suffix.lower().removeprefix(".") if output else ""
    output_format = output_format or (ending if ending in exports else next(iter(exports)))
    if output_format not in exports:
        raise click.BadParameter(f"{noun_of(chosen.kind)} exports to {', '.join(exports)}", param_hint="--format")
    with showing_progress():
        announce(f"writing {chosen.name} as {output_format}")
        data: bytes = code_at(exports[output_format])(chosen)
    if output:
        write_atomically(output, [data])
    else:
        emit(data)
