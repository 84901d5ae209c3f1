"""What workers run. A task may be run twice, even at once, so each attempt writes under a name of its own."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import fstlang
from fstlang.apps.cluster.packing import run_on_file, unpacked
from fstlang.base.diagnostics import FstlangError
from fstlang.base.files import Files, write_atomically
from fstlang.base.workers import Worker, WorkerFailed
from fstlang.io.outputs import packed_for
from fstlang.io.tables import quoted
from fstlang.models.ngram.corpus import sentences_in
from fstlang.models.ngram.counts import Counts, count_ngrams, merge_counts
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


class FileOutcome(NamedTuple):
    result: Path | None  # whole and on disk; None after an error
    messages: str


def answer_file(workspace: Workspace, job: bytes, encoding: str, strict: bool, source: Path) -> FileOutcome:
    """In a process of its own, the job can neither stall the worker nor crash it."""
    workspace.check()
    result, process = workspace.new_path(), Worker()
    try:
        is_whole, messages = process.call(run_on_file, job, encoding, strict, source, result)
    except WorkerFailed as failure:
        is_whole, messages = False, f"fstlang: error: the command failed: {failure}"
    finally:
        process.kill()
    messages = messages.rstrip().replace("<stdin>:", f"{source}:").replace("fstlang: ", f"{source}: ")
    return FileOutcome(result if is_whole else None, messages)


class Counting(NamedTuple):
    order: int
    fold_case: bool
    tokenizer: Tokenizer | None  # None if the text is split already
    wrapped: bool
    encoding: str


def count_file(workspace: Workspace, counting: bytes, path: Path) -> Counts:
    workspace.check()
    how = unpacked(counting)
    assert isinstance(how, Counting)
    try:
        source = Files(how.encoding).read(path)
    except FstlangError as error:
        # A place holds its whole text, which must not travel.
        raise FstlangError.of(
            replace(found, place=found.place and str(found.place), hint=found.hint.replace("--enc", "--input-enc"))
            for found in error.diagnostics
        ) from None
    sentences = sentences_in(source, tokenized=not how.tokenizer, tokenizer=how.tokenizer, wrapped=how.wrapped)
    return count_ngrams(sentences, how.order, fold_case=how.fold_case)


def merge(*parts: Counts) -> Counts:
    return merge_counts(parts)


def write_counts(workspace: Workspace, counts: Counts, output: Path) -> Path:
    workspace.check()
    rows = (f"{quoted(text)}\t{count}\n".encode() for text, count in counts.items())
    write_atomically(result := workspace.new_path(), packed_for(output, rows))
    return result
