"""Writing a file that the user named: in the format that its ending names, and never over an input."""

import os
import stat
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from fstlang.decoding import GZIP_MAGIC
from fstlang.diagnostics import FstlangError
from fstlang.files import ending_of, inputs_of_run, write_atomically
from fstlang.kinds import all_kinds, readers

# The endings that suit a format, the usual one first. A format that is not listed has its own name as its ending.
_ENDINGS = {
    "att": (".att", ".txt"),
    "openfst": (".txt", ".att", ".openfst"),
    "syms": (".syms", ".txt"),
    **dict.fromkeys(["foma", "bin"], (".bin", ".foma", ".fomabin", ".fsm", ".fst")),
    "arpa": (".arpa", ".lm", ".txt"),
    "counts": (".tsv", ".counts", ".txt"),
    "cnf": (".fstl", ".cnf", ".txt"),
    "rules": (".fstl", ".rules", ".txt"),
    "cfg": (".cfg", ".txt"),
    "pcfg": (".pcfg", ".txt"),
    "fstl": (".fstl", ".txt"),
}
# Further endings that people take for the name of a format. Any other, such as .out, promises nothing.
_OTHER_ENDINGS = (
    ".fstc .svg .png .pdf .dot .gv .jpg .jpeg .gif .eps .html .md .tex .csv .xlsx .xls .ods .json .jsonl .xml .yaml "
    ".yml .toml .graphml .conllu .py .pkl .pickle .npy .npz .far .ofst .hfst .hfstol .ol .pmhfst .zhfst .dix .cg3 .klm "
    ".zip .tar .tgz .bz2 .xz .zst .7z"
)


def endings_of(format_name: str) -> tuple[str, ...]:
    return _ENDINGS.get(format_name, (f".{format_name}",))


def _names_a_format(ending: str) -> bool:
    exported = (name for kind in all_kinds().values() for name in kind.exports)
    return ending in (*_OTHER_ENDINGS.split(), *readers()) or any(ending in endings_of(name) for name in exported)


def check_ending(path: Path, format_name: str) -> None:
    ending = ending_of(path)
    if ending not in endings_of(format_name) and _names_a_format(ending):
        hint = f"end the name in {endings_of(format_name)[0]}"
        raise FstlangError(f"{path} would hold the format {format_name}, which is not what {ending} means", hint=hint)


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
    format_name: str,
    chunks: Iterable[bytes | memoryview],
    inputs: Iterable[Path | str | int] = inputs_of_run,
) -> None:
    refuse_to_overwrite([path], inputs)
    check_ending(path, format_name)
    write_atomically(path, packed_for(path, chunks))
