"""Which files are read, and where the results go."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from fstlang.base.diagnostics import FstlangError
from fstlang.base.files import cannot_read, inputs_of_run
from fstlang.io.outputs import refuse_to_overwrite


def _files_below(path: Path) -> Iterator[Path]:
    if path.is_dir():
        for child in sorted(path.iterdir()):
            if not child.name.startswith("."):
                yield from _files_below(child)
    elif path.is_file():
        yield path
    else:
        path.stat()
        raise FstlangError(f"{path} is not a file or a folder", hint="workers cannot share a pipe; save it as a file")


def files_in(paths: Sequence[Path], output: Path) -> list[Path]:
    """A folder stands for all that is below it and not hidden. A file that is named twice counts once."""
    found: dict[Path, Path] = {}
    for path in paths:
        if output.resolve().is_relative_to(path.resolve()):
            raise FstlangError(f"the output {output} would be part of the input {path}", hint="write somewhere else")
        try:
            for file in _files_below(path):
                # Links are kept, since results are named after them; only `..` is worked out.
                found.setdefault(file.resolve(), file.resolve() if ".." in file.parts else file.absolute())
        except OSError as error:
            raise cannot_read(Path(error.filename or path), error) from None
    if not found:
        raise FstlangError(f"there are no files in {', '.join(map(str, paths))}")
    return list(found.values())


def outputs_for(files: Sequence[Path], folder: Path, suffix: str) -> list[Path]:
    """The inputs' layout below the folder that they have in common."""
    common = os.path.commonpath([file.parent for file in files])
    return [folder.absolute() / f"{file.relative_to(common)}.{suffix}" for file in files]


def check_outputs(outputs: Sequence[Path], files: Sequence[Path]) -> None:
    """Workers read `files`. Results are renamed into place, which would also replace a device or a pipe."""
    refuse_to_overwrite(outputs, [*files, *inputs_of_run])
    for output in outputs:
        if output.exists() and not output.is_file():
            raise FstlangError(f"the output {output} is not a plain file", hint="write somewhere else")
