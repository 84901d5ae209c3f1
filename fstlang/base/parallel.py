"""An ordered parallel map: on threads for work that kernels do, and on worker processes for work that Python does.

Jobs run on the calling thread until the CPU time spent, or foreseen for the jobs at hand, is more than a pool takes to
start. Either way the caller gets the same results, warnings and errors in the same order, and no job runs twice.
"""

import gc
import os
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from operator import length_hint
from threading import Event
from time import process_time
from typing import TYPE_CHECKING, Generic, NamedTuple, Self, TypeVar, cast

from fstlang.base import interrupts
from fstlang.base.diagnostics import FstlangError, FstlangWarning, shortened

if TYPE_CHECKING:
    from fstlang.base.workers import Worker

Job = TypeVar("Job")
Result = TypeVar("Result")

THREAD_START_SECONDS = 0.05
WORKER_START_SECONDS = 1.0
QUICK_JOB_SECONDS = 0.0005  # a quicker job spends its time in Python, where threads only take turns
BATCH_SECONDS = 0.1  # the work that a worker is given at a time
REPLY_CHARACTERS = 20_000_000  # a worker sends what it has when it holds this much text


def core_count() -> int:
    """FSTLANG_CORES is for those who run several of our processes side by side."""
    if chosen := os.environ.get("FSTLANG_CORES", "").strip():
        if not (chosen.isdecimal() and len(chosen) < 5 and int(chosen)):
            raise FstlangError(f"FSTLANG_CORES is {shortened(chosen)}", hint="set it to a number from 1 to 9999")
        return int(chosen)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def parallel_map(function: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
    """As `map`, for a function that spends its time in kernels."""
    return ParallelMap[Job, Result](partial(map, function)).results(jobs)


class ParallelMap(Generic[Job, Result]):
    """`work` turns a batch of jobs into any number of results. The time that it takes adds up over calls.

    With `in_workers` it must be picklable, and the map is used in a `with` statement, whose end kills the workers.
    """

    def __init__(
        self,
        work: Callable[[Sequence[Job]], Iterable[Result]],
        *,
        in_workers: bool = False,
        start_seconds: float = 0,
        may_share: Callable[[], bool] = lambda: True,
    ) -> None:
        self._work, self._in_workers, self._may_share = work, in_workers, may_share
        self._start_seconds = start_seconds or (WORKER_START_SECONDS if in_workers else THREAD_START_SECONDS)
        self._spent: float | None = None  # the first batch does not count, as it makes the model ready
        self._batch_size = 1
        self._workers: list[Worker] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        for worker in self._workers:
            worker.kill()

    def results(self, jobs: Iterable[Job]) -> Iterator[Result]:
        """A call gives all its results before it returns, so a stream is answered as it arrives."""
        jobs, done, seconds = iter(jobs), 0, 0.0
        while not (self._workers or self._should_share(seconds / (done or 1), length_hint(jobs, 2))):
            if not (batch := list(islice(jobs, self._batch_size))):
                return
            started = process_time()
            yield from self._work(batch)
            taken = process_time() - started
            self._resize_batches(len(batch), taken)
            if self._spent is None:
                self._spent = 0
            else:
                self._spent, seconds, done = self._spent + taken, seconds + taken, done + len(batch)
        yield from self._on_workers(jobs) if self._in_workers else self._on_threads(jobs)

    def _should_share(self, seconds_each: float, jobs_left: int) -> bool:
        if jobs_left < 2 or not (self._in_workers or seconds_each > QUICK_JOB_SECONDS) or core_count() == 1:
            return False
        spent = self._spent or 0
        foreseen = seconds_each * jobs_left if spent > self._start_seconds / 5 else 0  # a small sample misleads
        return max(spent, foreseen) > self._start_seconds and self._may_share()

    def _resize_batches(self, jobs: int, seconds: float) -> None:
        if self._in_workers:
            self._batch_size = max(1, min(4 * self._batch_size, int(jobs * BATCH_SECONDS / max(seconds, 1e-6))))

    def _on_threads(self, jobs: Iterator[Job]) -> Iterator[Result]:
        from concurrent.futures import Future, ThreadPoolExecutor

        cores, stop = core_count(), Event()
        pool = ThreadPoolExecutor(cores, initializer=interrupts.stop.set, initargs=(stop,))
        running: deque[Future[list[Result]]] = deque()
        try:
            for job in jobs:
                running.append(pool.submit(lambda batch: list(self._work(batch)), [job]))
                if len(running) > 4 * cores:
                    yield from running.popleft().result()
            while running:
                yield from running.popleft().result()
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)

    def _on_workers(self, jobs: Iterator[Job]) -> Iterator[Result]:
        from fstlang.base.workers import Worker, WorkerDied, WorkerFailed

        is_first_call = not self._workers
        try:
            self._workers.extend(Worker(quiet=True) for _ in range(core_count() if is_first_call else 0))
        except WorkerDied as failure:  # no job has been given out, so nothing is lost but time
            warnings.warn(f"a worker process {failure}; going on without it", FstlangWarning, stacklevel=1)
            self._may_share = lambda: False
        try:
            if is_first_call:
                self._install_work()
            yield from self._in_turns(list(jobs)) if self._workers else self.results(jobs)
        except WorkerFailed as failure:
            cause = failure if isinstance(failure, WorkerDied) else f"failed: {failure}"
            raise FstlangError(f"a worker process {cause}", hint="with FSTLANG_CORES=1 none is used") from None

    def _install_work(self) -> None:
        import pickle

        work = pickle.dumps(self._work)
        for worker in self._workers:
            worker.send(_install, work)
        for worker in self._workers:
            worker.receive()

    def _in_turns(self, jobs: list[Job]) -> Iterator[Result]:
        busy: deque[tuple[Worker, int]] = deque()
        given, fair_share = 0, -(-len(jobs) // len(self._workers))

        def give_batch(worker: "Worker") -> None:
            nonlocal given
            if batch := jobs[given : given + min(self._batch_size, fair_share)]:
                given += len(batch)
                worker.send(_advance, batch)
                busy.append((worker, len(batch)))

        for worker in self._workers:
            give_batch(worker)
        while busy:
            worker, size = busy.popleft()
            reply = cast(_Reply, worker.receive())
            if reply.has_more:
                worker.send(_advance)
                busy.appendleft((worker, size))
            else:
                self._resize_batches(size, reply.seconds)
                give_batch(worker)
            for event in reply.events:
                if isinstance(event, _Warned):
                    warnings.warn(event.warning, stacklevel=1)
                else:
                    yield cast(Result, event)
            if reply.error:
                raise reply.error


class _Warned(NamedTuple):
    warning: Warning | str


class _Reply(NamedTuple):
    events: list[object]  # results and warnings, in order
    seconds: float
    has_more: bool
    error: Exception | None


# The state of a worker.
_work: Callable[[Sequence[object]], Iterable[object]]
_results: Iterator[object]
_events: list[object] = []


def _install(work: bytes) -> None:
    import pickle

    global _work
    gc.set_threshold(200_000)  # the work makes many objects and few cycles
    warnings.simplefilter("always")  # the caller's filters decide
    warnings.showwarning = lambda message, *_, **__: _events.append(_Warned(message))
    _work = pickle.loads(work)


def _advance(batch: Sequence[object] = ()) -> _Reply:
    """Begins a batch, or goes on with the one that had more."""
    global _results, _events
    started, held, error = process_time(), 0, None
    try:
        if batch:
            _results = iter(_work(batch))
        for result in _results:
            _events.append(result)
            if isinstance(result, str) and (held := held + len(result)) > REPLY_CHARACTERS:
                break
    except Exception as raised:
        from traceback import format_exc

        error = raised
        error.add_note(f"In a worker process:\n{format_exc()}")
    events, _events = _events, []
    return _Reply(events, process_time() - started, held > REPLY_CHARACTERS, error)
