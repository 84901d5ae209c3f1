"""Training with CRFsuite. It heeds no signal within a round, so it runs in a process that can be ended at once."""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from threading import Thread
from typing import NamedTuple

from fstlang.base.diagnostics import FstlangError
from fstlang.base.progress import announce
from fstlang.base.workers import start_module

# CRFsuite knows no edges and no tag before a classifier's word, so those are features too.
AFTER, LAST = "after ", "last"
ROUND = "***** Iteration #"


class Job(NamedTuple):
    """Word `i` has the tag `gold[i]` and the features `found[offsets[i]:offsets[i + 1]]`."""

    method: str
    offsets: Sequence[int]
    found: Sequence[int]
    gold: Sequence[int]
    sentence_ends: Sequence[int]
    edge: int  # the tag before a sentence
    l1: float
    l2: float
    iterations: int


class Weights(NamedTuple):
    transitions: dict[tuple[str, str], float]  # by tag and next tag
    features: dict[tuple[str, str], float]  # by feature and tag


def train(job: Job) -> Weights:
    with tempfile.TemporaryDirectory(prefix="fstlang-") as folder:
        try:
            Path(folder, "job").write_bytes(pickle.dumps(tuple(job)))
            if (cause := _run_child(folder, job.iterations)) is None:
                return Weights(*pickle.loads(Path(folder, "weights").read_bytes()))
        except OSError as error:
            cause = error.strerror
    raise FstlangError(f"training failed: {cause}", hint="is there enough memory, and room in the temporary folder?")


def _run_child(folder: str, iterations: int) -> str | None:
    """Why it failed, if it did. The child ends when its input closes, as it does if this process is killed."""
    cause = "its process was ended"
    with start_module(__name__, folder, stderr=subprocess.STDOUT) as child:
        try:
            for line in (line.decode(errors="replace").strip() for line in child.stdout or ()):
                if line.startswith(ROUND):
                    announce(f"training, round {line.strip(ROUND)} of at most {iterations}")
                else:
                    cause = line
            return cause if child.wait() else None
        finally:
            child.kill()
            child.wait()


def _train_here(folder: Path) -> None:
    """A classifier is a CRF over sequences of one word."""
    import pycrfsuite

    from fstlang.base._lifeline import exit_when_input_closes

    class Trainer(pycrfsuite.BaseTrainer):  # type: ignore[misc]
        def message(self, message: str) -> None:
            if message.startswith(ROUND):
                print(message.strip(), flush=True)

    Thread(target=exit_when_input_closes, daemon=True).start()
    job, trainer = Job(*pickle.loads((folder / "job").read_bytes())), Trainer(verbose=False)
    name_of = list(map(str, range(max(job.found) + 1))).__getitem__
    for start, end in pairwise([0, *job.sentence_ends]):
        items = [list(map(name_of, job.found[first:last])) for first, last in pairwise(job.offsets[start : end + 1])]
        labels = list(map(str, job.gold[start:end]))
        if job.method == "crf":
            items[0].append(f"{AFTER}{job.edge}")
            items[-1].append(LAST)
            trainer.append(items, labels)
            continue
        for item, before, label in zip(items, [job.edge, *labels], labels, strict=False):
            trainer.append([item + [f"{AFTER}{before}"] * (job.method == "memm")], [label])
    settings = {"c1": job.l1, "c2": job.l2, "max_iterations": job.iterations}
    trainer.set_params({**settings, "feature.possible_transitions": job.method == "crf"})
    trainer.train(path := str(folder / "model"))
    with pycrfsuite.Tagger().open(path) as trained:
        learned = trained.info()
    (folder / "weights").write_bytes(pickle.dumps((learned.transitions, learned.state_features)))


if __name__ == "__main__":
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    tempfile.tempdir = sys.argv[1]  # so that the parent removes CRFsuite's own scratch file too
    _train_here(Path(sys.argv[1]))
    os._exit(0)  # the C library's own exit may wait for the thread that reads
