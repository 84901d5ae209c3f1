"""Sending a job to workers and running it there. Its models travel as the paths of compiled files."""

import gc
import gzip
import io
import os
import pickle
import zlib
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path

from fstlang.base.diagnostics import FstlangError
from fstlang.base.files import cannot_read
from fstlang.base.model import Model
from fstlang.io import compiled
from fstlang.io.lines import BLOCK_BYTES, Input
from fstlang.models.registry import model_class
from fstlang.output.messages import handle_warnings


def packed(job: object, new_path: Callable[[], Path]) -> bytes:
    paths: dict[int, Path] = {}

    class Packer(pickle.Pickler):
        def persistent_id(self, part: object) -> Path | None:
            if isinstance(part, Model) and id(part) not in paths:
                paths[id(part)] = new_path()
                compiled.write(compiled.Bundle(part.name, {part.name: lambda: part}), paths[id(part)])
            return paths.get(id(part))

    Packer(data := io.BytesIO()).dump(job)
    return data.getvalue()


def unpacked(data: bytes) -> object:
    read = cache(lambda path: compiled.read(path, model_class).model())

    class Unpacker(pickle.Unpickler):
        def persistent_load(self, path: Path) -> Model:
            return read(path)

    return Unpacker(io.BytesIO(data)).load()


def run_on_file(job: bytes, encoding: str, strict: bool, path: Path, result: Path) -> tuple[bool, str]:
    """Whether all went well, and what the job had to say. It takes over the process that it runs in."""
    gc.set_threshold(200_000, 50, 50)  # answering makes many objects and few cycles
    handle_warnings(strict=strict)
    source = Input(_contents(path), encoding)
    with (
        result.open("x", encoding="utf-8", errors="backslashreplace", newline="\n") as output,
        redirect_stdout(output),
        redirect_stderr(io.StringIO()) as messages,
    ):
        try:
            run = unpacked(job)
            assert callable(run)
            run(source)
        except FstlangError as error:
            source.report(error)
        output.flush()
        os.fsync(output.fileno())
    return not source.has_errors, messages.getvalue()


def _contents(path: Path) -> Iterator[bytes]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            yield from iter(lambda: file.read(BLOCK_BYTES), b"")
    except (OSError, EOFError, zlib.error) as error:
        raise cannot_read(path, error) from None
