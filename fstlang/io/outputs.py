"""Writing a file that the user named: in the format that its ending names, and never over an input."""

import os
import stat
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from fstlang.base.decoding import GZIP_MAGIC
from fstlang.base.diagnostics import FstlangError
from fstlang.base.files import ending_of, inputs_of_run, write_atomically

# The endings that people take for the name of a format. Others, such as .out, promise nothing.
_FORMAT_ENDINGS = (
    ".fstl .fstc .lexc .lexd .twol .twolc .foma .xfst .xfscript .regex .att .openfst .syms .bin .fomabin .fsm .fst "
    ".arpa .lm .counts .cnf .rules .cfg .pcfg .fcfg .ptb .mrg .txt .tsv .csv .xlsx .xls .ods "
    ".svg .png .pdf .dot .gv .jpg .jpeg .gif .eps .html .md .tex .json .jsonl .xml .yaml .yml .toml .graphml .conllu "
    ".py .pkl .pickle .npy .npz .far .ofst .hfst .hfstol .ol .pmhfst .zhfst .dix .cg3 .klm "
    ".zip .tar .tgz .bz2 .xz .zst .7z"
)


class FileFormat(NamedTuple):
    name: str
    endings: tuple[str, ...]  # those that suit it, the usual one first

    @staticmethod
    def named(name: str) -> "FileFormat":
        """One whose only ending is its name."""
        return FileFormat(name, (f".{name}",))


def check_ending(path: Path, file_format: FileFormat) -> None:
    ending = ending_of(path)
    if ending not in file_format.endings and ending in _FORMAT_ENDINGS.split():
        message = f"{path} would hold the format {file_format.name}, which is not what {ending} means"
        raise FstlangError(message, hint=f"end the name in {file_format.endings[0]}")


def _identities(files: Iterable[Path | str | int]) -> Iterator[tuple[Path | str | int, tuple[int, int]]]:
    """Device and inode are the same under every name, link and letter case of a file."""
    for file in files:
        with suppress(OSError, ValueError):
            if stat.S_ISREG((status := os.stat(file)).st_mode):  # noqa: PTH116 - a number is a file descriptor
                yield file, (status.st_dev, status.st_ino)


def refuse_to_overwrite(outputs: Iterable[Path], inputs: Iterable[Path | str | int] = inputs_of_run) -> None:
    read = {identity for _, identity in _identities(list(inputs))}
    for output, identity in _identities(outputs):
        if identity in read:
            raise FstlangError(f"the output {output} is one of the inputs", hint="write to another name")
        if not os.access(output, os.W_OK):  # renaming a new file onto it would not ask
            raise FstlangError(f"the output {output} is read-only", hint="write to another name")


def packed_for(path: Path, chunks: Iterable[bytes | memoryview]) -> Iterator[bytes | memoryview]:
    """Gzipped if the name says so. foma's binaries are gzipped already."""
    chunks = iter(chunks)
    first = next(chunks, b"")
    if path.suffix.lower() != ".gz" or first[: len(GZIP_MAGIC)] == GZIP_MAGIC:
        yield first
        yield from chunks
    else:
        packer = zlib.compressobj(wbits=16 + zlib.MAX_WBITS)  # with gzip's header, and no date in it
        yield packer.compress(first)
        yield from map(packer.compress, chunks)
        yield packer.flush()


def write_output(
    path: Path,
    file_format: FileFormat,
    chunks: Iterable[bytes | memoryview],
    inputs: Iterable[Path | str | int] = inputs_of_run,
) -> None:
    refuse_to_overwrite([path], inputs)
    check_ending(path, file_format)
    write_atomically(path, packed_for(path, chunks))
