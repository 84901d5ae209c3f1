"""`export`, for any kind of model."""

from pathlib import Path

from fstlang.base.diagnostics import FstlangError
from fstlang.base.files import ending_of
from fstlang.base.model import Model
from fstlang.base.progress import announce
from fstlang.io.outputs import FileFormat, check_ending, refuse_to_overwrite
from fstlang.models.registry import KINDS, kind_of


class WrongFormat(ValueError):
    def __init__(self, message: str, parameter: str) -> None:
        super().__init__(message)
        self.parameter = parameter  # the one at fault: format, generator or output


def exported(model: Model, output: Path | None, format_name: str | None, generator: bool) -> tuple[FileFormat, bytes]:
    """The output is checked before the work is done, and is not written."""
    kind = kind_of(model)
    if not (exports := {file_format.name: file_format for file_format in kind.exports}):
        raise FstlangError(f"{model.name} is {model.noun}, for which no other tool has a format", hint="save it")
    format_name = format_name or _format_named_by(output, list(exports.values()))
    if format_name not in exports:
        raise WrongFormat(f"{model.noun} exports to {', '.join(exports)}", "format")
    if generator and format_name not in kind.directed_exports:
        choices = ", ".join(name for other in KINDS.values() for name in other.directed_exports)
        message = f"it is for the formats that hold one direction of a machine ({choices}), and not for {format_name}"
        raise WrongFormat(message, "generator")
    if output:
        refuse_to_overwrite([output])
        try:
            check_ending(output, exports[format_name])
        except FstlangError as error:
            choices = ", ".join(dict.fromkeys(file_format.endings[0] for file_format in exports.values()))
            raise WrongFormat(f"{error.diagnostics[0].message}; {model.noun} exports to {choices}", "output") from None
    announce(f"writing {model.name} as {format_name}")
    return exports[format_name], (kind.export_generator if generator else kind.export)(model, format_name)


def _format_named_by(output: Path | None, formats: list[FileFormat]) -> str:
    ending = ending_of(output) if output else ""
    double = Path(output.name.lower().removesuffix(".gz")).with_suffix("").suffix + ending if output and ending else ""
    named = (found for wanted in (double, ending) for found in formats if wanted in found.endings)
    return next(named, formats[0]).name
