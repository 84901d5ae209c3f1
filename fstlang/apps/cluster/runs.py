"""Handing tasks to a scheduler. Only this process moves results into place, so no lost worker can damage one."""

import logging
import shutil
import tempfile
import warnings
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import distributed
from distributed.comm.core import CommClosedError

from fstlang.apps.cluster import tasks
from fstlang.base.diagnostics import FstlangError, FstlangWarning
from fstlang.base.model import Model
from fstlang.base.progress import announce
from fstlang.io import compiled

CONNECTING_SECONDS = 10
MERGED_AT_ONCE = 8


@dataclass
class Run:
    client: Any
    workspace: tasks.Workspace

    def share(self, model: Model) -> Path:
        """Tasks carry only this path."""
        compiled.write(compiled.Bundle(model.name, {model.name: lambda: model}), path := self.workspace.new_path())
        return path

    def answer(self, arguments: Sequence[str], outputs: Mapping[Path, Path]) -> Iterator[tasks.Answer]:
        """Run a command on each input, which `outputs` maps to its output. Yields as they finish."""
        futures = self.client.map(partial(tasks.answer_file, self.workspace, arguments), list(outputs), pure=False)
        targets = {future.key: target for future, target in zip(futures, outputs.values(), strict=True)}
        finished = distributed.as_completed(futures, loop=self.client.loop)  # type: ignore[no-untyped-call]
        for done, future in enumerate(finished, 1):
            answer = future.result()
            future.release()  # or it would be worked out again when its worker is lost
            if answer.result:
                _adopt(answer.result, targets[future.key])
            announce(f"{done:,} of {len(outputs):,} files done")
            yield answer

    def count(self, files: Sequence[Path], how: tasks.Counting, output: Path) -> None:
        """The counts are merged among the workers, and never pass through this process."""
        announce(f"counting {len(files):,} files")
        parts = self.client.map(partial(tasks.count_file, self.workspace, how), files, pure=False)
        while len(parts) > 1:
            groups = [parts[start : start + MERGED_AT_ONCE] for start in range(0, len(parts), MERGED_AT_ONCE)]
            parts = [self.client.submit(tasks.merge, *group) for group in groups]
            del groups  # workers keep a part for as long as we refer to it
        _adopt(self.client.submit(tasks.write_counts, self.workspace, parts[0], output).result(), output)


def _adopt(result: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if target.exists():
        shutil.copymode(target, result)
    result.replace(target)


def _connected(address: str) -> Any:
    for name in ("distributed", "distributed.client"):  # their failures reach us as exceptions too
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = distributed.Client(address, timeout=CONNECTING_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError) as error:
        hint = "give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786"
        raise FstlangError(f"cannot reach a scheduler at {address}: {error}", hint=hint) from None
    return client


@contextmanager
def running_on(address: str, folder: Path) -> Iterator[Run]:
    """`folder` is where the results will go."""
    with _connected(address) as client:
        if not client.nthreads():
            message = f"the scheduler has no workers yet; waiting for one, as from: dask worker {address}"
            warnings.warn(message, FstlangWarning, stacklevel=1)
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".fstlang-", dir=folder, ignore_cleanup_errors=True) as scratch:
            shutil.copymode(folder, scratch)  # workers may run as another user
            try:
                yield Run(client, tasks.Workspace(Path(scratch).absolute()))
            except distributed.KilledWorker:
                hint = "give them more memory, or split the largest files"
                raise FstlangError("one task killed several workers in turn", hint=hint) from None
            except (CancelledError, CommClosedError):
                raise FstlangError(f"lost the scheduler at {address}", hint="finished outputs are whole") from None
            except (ImportError, RuntimeError) as error:
                hint = "the scheduler and every worker need this version of fstlang, with the extra `cluster`"
                raise FstlangError(f"the cluster cannot run the work: {error}", hint=hint) from None
