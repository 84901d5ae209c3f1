"""What workers run. A task may be run twice, even at once, so each attempt writes under a name of its own."""

import gzip
import os
import shutil
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import fstlang
from fstlang.base.diagnostics import FstlangError
from fstlang.base.files import Files, cannot_read, write_atomically
from fstlang.base.workers import ONE_CORE
from fstlang.io import compiled
from fstlang.io.outputs import packed_for
from fstlang.io.tables import quoted
from fstlang.models.ngram.corpus import sentences_in
from fstlang.models.ngram.counts import Counts, count_ngrams, merge_counts
from fstlang.models.registry import model_class
from fstlang.text.tokenizer import Tokenizer


@dataclass(frozen=True)
class Workspace:
    """A hidden folder beside the output, for one run's models and unfinished results."""

    folder: Path
    version: str = fstlang.__version__

    def check(self) -> None:
        if self.version != fstlang.__version__:
            message = f"a worker has fstlang {fstlang.__version__}, and this is {self.version}"
            raise FstlangError(message, hint="install one version everywhere")
        if not self.folder.is_dir():
            hint = "the inputs and the output must be on a file system that all machines share, at the same paths"
            raise FstlangError(f"a worker cannot see the folder {self.folder.parent}", hint=hint)

    def new_path(self) -> Path:
        return self.folder / os.urandom(8).hex()


class Answer(NamedTuple):
    result: Path | None  # whole and on disk; None after an error
    messages: str


def answer_file(workspace: Workspace, arguments: Sequence[str], source: Path) -> Answer:
    """Run `fstlang ARGUMENTS < source`. In a process of its own, it can neither stall the worker nor crash it."""
    workspace.check()
    result = workspace.new_path()
    command = [sys.executable, "-P", "-m", "fstlang", *arguments]
    with result.open("xb") as output, tempfile.TemporaryFile() as errors:
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=output, stderr=errors, env=os.environ | ONE_CORE
        ) as process:
            assert process.stdin
            opener = gzip.open if source.suffix.lower() == ".gz" else open
            try:
                with process.stdin, opener(source, "rb") as given:
                    shutil.copyfileobj(given, process.stdin, 1 << 20)
            except (OSError, EOFError, zlib.error) as error:
                if not process.wait():  # or else it broke the pipe, and says why by itself
                    return Answer(None, str(cannot_read(source, error)))
        os.fsync(output.fileno())
        errors.seek(0)
        messages = errors.read().decode(errors="replace").rstrip()
    messages = messages.replace("<stdin>:", f"{source}:").replace("fstlang: ", f"{source}: ")
    if process.returncode:
        return Answer(None, messages or f"{source}: error: the command was killed, perhaps for lack of memory")
    return Answer(result, messages)


class Counting(NamedTuple):
    order: int
    fold_case: bool
    tokenized: bool
    wrapped: bool
    tokenizer: Path | None  # a compiled file
    encoding: str


def count_file(workspace: Workspace, how: Counting, path: Path) -> Counts:
    workspace.check()
    tokenizer = compiled.read(how.tokenizer, model_class).model() if how.tokenizer else None
    assert tokenizer is None or isinstance(tokenizer, Tokenizer)
    try:
        source = Files(how.encoding).read(path)
    except FstlangError as error:
        # A place holds its whole text, which must not travel.
        raise FstlangError.of(
            replace(found, place=found.place and str(found.place), hint=found.hint.replace("--enc", "--input-enc"))
            for found in error.diagnostics
        ) from None
    sentences = sentences_in(source, tokenized=how.tokenized, tokenizer=tokenizer, wrapped=how.wrapped)
    return count_ngrams(sentences, how.order, fold_case=how.fold_case)


def merge(*parts: Counts) -> Counts:
    return merge_counts(parts)


def write_counts(workspace: Workspace, counts: Counts, output: Path) -> Path:
    workspace.check()
    rows = (f"{quoted(text)}\t{count}\n".encode() for text, count in counts.items())
    write_atomically(result := workspace.new_path(), packed_for(output, rows))
    return result
