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
from fstlang.diagnostics import FstlangError
from fstlang.files import ending_of
from fstlang.kinds import all_kinds, code_at, noun_of
from fstlang.outputs import check_ending, endings_of, refuse_to_overwrite, write_output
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
    chosen = model_in(open_model(model, use, settings), [name for name, kind in all_kinds().items() if kind.exports])
    exports = all_kinds()[chosen.kind].exports
    output_format = output_format or _format_named_by(output, list(exports))
    if output_format not in exports:
        raise click.BadParameter(f"{noun_of(chosen.kind)} exports to {', '.join(exports)}", param_hint="--format")
    if output:
        refuse_to_overwrite([output])
        try:
            check_ending(output, output_format)
        except FstlangError as error:
            choices = ", ".join(dict.fromkeys(endings_of(name)[0] for name in exports))
            message = f"{error.diagnostics[0].message}; {noun_of(chosen.kind)} exports to {choices}"
            raise click.BadParameter(message, param_hint="-o") from None
    with showing_progress():
        announce(f"writing {chosen.name} as {output_format}")
        data: bytes = code_at(exports[output_format])(chosen)
    if output:
        write_output(output, output_format, [data])
    else:
        emit(data)


def _format_named_by(output: Path | None, formats: list[str]) -> str:
    """Users of OpenFst and of foma both end their binaries in .fst, so that one needs --format."""
    ending = ending_of(output) if output else ""
    return next((name for name in formats if ending in endings_of(name) and ending != ".fst"), formats[0])
