"""Handing tasks to a scheduler. Only this process moves results into place, so no lost worker can damage one."""

import logging
import shutil
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import distributed
from distributed.comm.core import CommClosedError

from fstlang.apps.cluster import tasks
from fstlang.apps.cluster.packing import packed
from fstlang.base.diagnostics import FstlangError, FstlangWarning
from fstlang.base.progress import announce
from fstlang.output.jobs import Job

CONNECTING_SECONDS = 10
MERGED_AT_ONCE = 8


@dataclass
class ClusterRun:
    client: Any
    workspace: tasks.Workspace

    def answer(
        self, job: Job, encoding: str, strict: bool, files: Sequence[Path], outputs: Sequence[Path]
    ) -> Iterator[tasks.FileOutcome]:
        """Run the job on each file, into the output at the same place in its list. Yields as they finish."""
        task = partial(tasks.answer_file, self.workspace, packed(job, self.workspace.new_path), encoding, strict)
        futures = self.client.map(task, files, pure=False)
        targets = {future.key: target for future, target in zip(futures, outputs, strict=True)}
        finished = distributed.as_completed(futures, loop=self.client.loop)  # type: ignore[no-untyped-call]
        for done, future in enumerate(finished, 1):
            outcome = future.result()
            future.release()  # or it would be worked out again when its worker is lost
            if outcome.result:
                _adopt(outcome.result, targets[future.key])
            announce(f"{done:,} of {len(outputs):,} files done")
            yield outcome

    def count(self, files: Sequence[Path], how: tasks.Counting, output: Path) -> None:
        """The counts are merged among the workers, and never pass through this process."""
        announce(f"counting {len(files):,} files")
        task = partial(tasks.count_file, self.workspace, packed(how, self.workspace.new_path))
        parts = self.client.map(task, files, pure=False)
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
def running_on(address: str, folder: Path) -> Iterator[ClusterRun]:
    """`folder` is where the results will go."""
    with _connected(address) as client:
        if not client.nthreads():
            message = f"the scheduler has no workers yet; waiting for one, as from: dask worker {address}"
            warnings.warn(message, FstlangWarning, stacklevel=1)
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".fstlang-", dir=folder, ignore_cleanup_errors=True) as scratch:
            shutil.copymode(folder, scratch)  # workers may run as another user
            try:
                yield ClusterRun(client, tasks.Workspace(Path(scratch).absolute()))
            except distributed.KilledWorker:
                hint = "give them more memory, or split the largest files"
                raise FstlangError("one task killed several workers in turn", hint=hint) from None
            except (CancelledError, CommClosedError):
                raise FstlangError(f"lost the scheduler at {address}", hint="finished outputs are whole") from None
            except (ImportError, RuntimeError) as error:
                hint = "the scheduler and every worker need this version of fstlang, with the extra `cluster`"
                raise FstlangError(f"the cluster cannot run the work: {error}", hint=hint) from None
