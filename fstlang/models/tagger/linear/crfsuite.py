"""Training by L-BFGS with CRFsuite (Okazaki 2007). It ignores Ctrl-C within a round, so it runs in a worker.

A round of a CRF takes time in proportion to the words times the square of the tags. The worker imports no numpy.
"""

import tempfile
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, TypeVar

from fstlang.base.diagnostics import FstlangError
from fstlang.base.progress import announce
from fstlang.base.workers import Worker, WorkerDied, WorkerFailed

# CRFsuite has no sentence edges, and a classifier no previous tag, so those are given as features.
AFTER, LAST = "after ", "last"
ROUND = "***** Iteration #"

Learned = TypeVar("Learned")
Weights = dict[tuple[str, str], float]


class TrainingSet(NamedTuple):
    """Word `i` has the tag `gold[i]` and the features `found[offsets[i]:offsets[i + 1]]`."""

    offsets: Sequence[int]
    found: Sequence[int]
    gold: Sequence[int]
    sentence_ends: Sequence[int]


class Training(NamedTuple):
    l1: float
    l2: float
    iterations: int
    recall: float  # a bonus for each span
    greedy: bool
    order: int = 2  # a MEMM's: one more than the tags that it looks back on
    min_count: int = 1  # rarer features are left out
    c: float = 0.1  # an SVM's cost of a margin error


def train(method: str, data: TrainingSet, edge: int, training: Training) -> tuple[Weights, Weights]:
    """The weights by tag and next tag, and by feature and tag. `edge` is the tag before a sentence."""
    with tempfile.TemporaryDirectory(prefix="fstlang-") as folder:
        return in_worker(_train, method, data, edge, training, folder)


def in_worker(trainer: Callable[..., Learned], *arguments: object) -> Learned:
    try:
        with Worker(quiet=True, one_call=True) as worker:
            return worker.call(trainer, *arguments)
    except WorkerFailed as failure:
        cause = f"its process {failure}" if isinstance(failure, WorkerDied) else failure
    raise FstlangError(f"training failed: {cause}", hint="is there enough memory, and room in the temporary folder?")


def _train(method: str, data: TrainingSet, edge: int, training: Training, folder: str) -> tuple[Weights, Weights]:
    """A classifier is a CRF over sequences of one word."""
    import pycrfsuite

    class Trainer(pycrfsuite.BaseTrainer):  # type: ignore[misc]
        def message(self, message: str) -> None:
            if message.startswith(ROUND):
                announce(f"training, round {message.strip().strip(ROUND)} of at most {training.iterations}")

    tempfile.tempdir = folder  # so that the parent removes CRFsuite's own scratch file too
    trainer, name_of = Trainer(verbose=False), list(map(str, range(max(data.found) + 1))).__getitem__
    for start, end in pairwise([0, *data.sentence_ends]):
        items = [list(map(name_of, data.found[first:last])) for first, last in pairwise(data.offsets[start : end + 1])]
        labels = list(map(str, data.gold[start:end]))
        if method == "crf":
            items[0].append(f"{AFTER}{edge}")
            items[-1].append(LAST)
            trainer.append(items, labels)
            continue
        for item, before, label in zip(items, [edge, *labels], labels, strict=False):
            trainer.append([[*item, f"{AFTER}{before}"] if method == "memm" else item], [label])
    settings = {"c1": training.l1, "c2": training.l2, "max_iterations": training.iterations}
    trainer.set_params({**settings, "feature.possible_transitions": method == "crf"})
    trainer.train(path := str(Path(folder, "model")))
    with pycrfsuite.Tagger().open(path) as trained:
        learned = trained.info()
    return learned.transitions, learned.state_features
