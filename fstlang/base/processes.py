"""Using all cores for work that Python does itself, where threads would only take turns."""

from __future__ import annotations

import gc
import pickle
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from time import process_time
from typing import Any, Generic, Self, TypeVar

from fstlang.base.threads import core_count
from fstlang.base.workers import Worker, WorkerFailed

Item = TypeVar("Item")
Result = TypeVar("Result")

JOB_SECONDS = 0.1
# A worker takes some tenths of a second to start, so it is worth having only for more work than this.
SECONDS_WORTH_SHARING = 1.0
MOST_HELD_CHARACTERS = 20_000_000


class Crew(Generic[Item, Result]):
    """Gives the results of `work`, in order, for runs of items. Once there is much to do, workers share it.

    A run on which a worker fails, warns or dies is done again here, so that nothing differs but the time.
    """

    def __init__(self, work: Callable[[Sequence[Item]], Iterable[Result]], *, may_share: bool = True) -> None:
        self._work = work  # it must be picklable
        self._cores = core_count() if may_share else 1
        self._workers: list[Worker] = []
        self._run_length = 1
        self._spent: float | None = None  # the first run does not count, as it makes the model ready

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        for worker in self._workers:
            worker.kill()

    def results(self, items: Sequence[Item]) -> Iterator[Result]:
        """All of them are given before more items are needed, so a stream is answered as it arrives."""
        if self._cores > 1 and (self._spent or 0) > SECONDS_WORTH_SHARING and len(items) > 1:
            self._hire()
        done = 0
        while done < len(items) and not self._workers:
            run, started = items[done : done + self._run_length] if self._cores > 1 else items[done:], process_time()
            yield from self._work(run)
            done, seconds = done + len(run), process_time() - started
            self._spent = 0 if self._spent is None else self._spent + seconds
            self._adapt(len(run), seconds)
            if self._spent > 2 * JOB_SECONDS and seconds / len(run) * (len(items) - done) > SECONDS_WORTH_SHARING:
                self._hire()
        yield from self._shared(items, done)

    def _adapt(self, length: int, seconds: float) -> None:
        self._run_length = max(1, min(4 * self._run_length, int(length * JOB_SECONDS / max(seconds, 1e-6))))

    def _hire(self) -> None:
        if self._cores == 1 or self._workers:
            return
        try:
            self._workers.extend(Worker(quiet=True) for _ in range(self._cores))
        except WorkerFailed:
            self._cores = 1
        work = pickle.dumps(self._work)
        for worker in self._workers:
            worker.send(_take_on, work)
        for worker in self._workers:
            _result_from(worker)

    def _shared(self, items: Sequence[Item], done: int) -> Iterator[Result]:
        idle = list(self._workers)
        busy: deque[tuple[Worker, Sequence[Item]]] = deque()

        def hand_out() -> None:
            nonlocal done
            while idle and done < len(items):
                run = items[done : done + min(self._run_length, -(-len(items) // len(self._workers)))]
                done += len(run)
                busy.append((worker := idle.pop(), run))
                worker.send(_attempt, run)

        hand_out()
        while busy:
            worker, run = busy.popleft()
            answer = _result_from(worker)
            idle.append(worker)
            hand_out()
            if answer is None:
                yield from self._work(run)
            else:
                results, seconds = answer
                self._adapt(len(run), seconds)
                yield from results


def _result_from(worker: Worker) -> Any:
    with suppress(WorkerFailed):
        return worker.receive()
    return None


_work: Callable[[Any], Iterable[object]]  # in a worker


def _take_on(work: bytes) -> None:
    global _work
    gc.set_threshold(200_000)  # the work makes many objects and few cycles
    _work = pickle.loads(work)


def _attempt(run: object) -> tuple[list[object], float] | None:
    results, held, started = [], 0, process_time()
    with warnings.catch_warnings(record=True, action="always") as notices:
        for result in _work(run):
            results.append(result)
            held += len(result) if isinstance(result, str) else 0
            if notices or held > MOST_HELD_CHARACTERS:
                return None
    return None if notices else (results, process_time() - started)
