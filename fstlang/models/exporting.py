"""`export`, for any kind of model."""

from pathlib import Path

from fstlang.base.diagnostics import FstlangError
from fstlang.base.files import ending_of
from fstlang.base.model import Model
from fstlang.base.progress import announce
from fstlang.fst.transducer import Transducer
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
    is_asked = format_name is not None
    format_name = format_name or _format_named_by(output, list(exports.values()), model)
    if format_name not in exports:
        raise WrongFormat(f"{model.noun} exports to {', '.join(exports)}", "format")
    if output:
        refuse_to_overwrite([output])
        if ending_of(output) == ".far" and isinstance(model, Transducer):
            raise WrongFormat("archives are not written; export a .fst file, and pack it with farcreate", "output")
        try:
            check_ending(output, exports[format_name])
        except FstlangError as error:
            choices = ", ".join(dict.fromkeys(file_format.endings[0] for file_format in exports.values()))
            fault = error.diagnostics[0].message if is_asked else _fault_of_ending(ending_of(output), model)
            raise WrongFormat(f"{fault}; {model.noun} exports to {choices}", "output") from None
    if generator and format_name not in kind.directed_exports:
        choices = ", ".join(dict.fromkeys(name for other in KINDS.values() for name in other.directed_exports))
        is_evident = is_asked or len(exports) == 1 or (output and ending_of(output) == f".{format_name}")
        advice = f", and not for {format_name}" if is_evident else "; name one with --format"
        raise WrongFormat(
            f"it is for the formats that hold one direction of a machine ({choices}){advice}", "generator"
        )
    if output and format_name in kind.directed_exports and isinstance(model, Transducer):
        generator = _is_generator(output, model, generator)
    announce(f"writing {model.name} as {format_name}")
    return exports[format_name], (kind.export_generator if generator else kind.export)(model, format_name)


def _fault_of_ending(ending: str, model: Model) -> str:
    owners = [kind for kind in KINDS.values() if any(ending in found.endings for found in kind.exports)]
    if not owners:
        return f"nothing is exported as {ending}"
    return f"{ending} needs {' or '.join(kind.model_class().noun for kind in owners)}, and {model.name} is {model.noun}"


def _inner_ending(output: Path) -> str:
    """Apertium names a machine's job there, as in `x.autogen.bin`."""
    return Path(output.name.lower().removesuffix(".gz")).with_suffix("").suffix if ending_of(output) else ""


def _is_generator(output: Path, model: Transducer, is_asked: bool) -> bool:
    job = _inner_ending(output)
    if job == ".autopgen":
        from fstlang.text.streams.postgeneration import side_with_marks

        return side_with_marks(model) == "upper"
    if job == ".automorf" and is_asked:
        raise WrongFormat(f"{output.name} is the name of an analyser; a generator's has .autogen", "generator")
    return is_asked or job == ".autogen"


def _format_named_by(output: Path | None, formats: list[FileFormat], model: Model) -> str:
    ending = ending_of(output) if output else ""
    if ending == ".bin" and isinstance(model, Transducer) and model.word_letters is not None:
        return "lttoolbox"
    double = _inner_ending(output) + ending if output else ""
    named = (found for wanted in (double, ending) for found in formats if wanted in found.endings)
    return next(named, formats[0]).name
