"""Working on many inputs at once. The kernels release the interpreter, so threads are enough."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from threading import Event
from time import thread_time
from typing import TypeVar

from fstlang.base import interrupts
from fstlang.base.diagnostics import FstlangError, shortened

Job = TypeVar("Job")
Result = TypeVar("Result")

SECONDS_ALONE = 0.05
SLOW_JOB = 0.001  # quicker ones spend their time in Python, where threads only take turns


def core_count() -> int:
    """FSTLANG_CORES is for those who run several of our processes side by side."""
    if chosen := os.environ.get("FSTLANG_CORES", "").strip():
        if not (chosen.isdecimal() and len(chosen) < 5 and int(chosen)):
            raise FstlangError(f"FSTLANG_CORES is {shortened(chosen)}", hint="set it to a number from 1 to 9999")
        return int(chosen)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Threads:
    """Starts on one core, and takes them all once enough slow jobs have come, in one call or several."""

    def __init__(self, seconds_alone: float = SECONDS_ALONE, slow_job: float = SLOW_JOB) -> None:
        self._seconds_left, self._slow_job = seconds_alone, slow_job

    def in_order(
        self, work: Callable[[Job], Result], jobs: Iterable[Job], needs_python: Callable[[], bool] = bool
    ) -> Iterator[Result]:
        jobs, spent = iter(jobs), 0.0
        for done, job in enumerate(jobs, 1):
            started = thread_time()
            result = work(job)
            seconds = thread_time() - started
            spent, self._seconds_left = spent + seconds, self._seconds_left - seconds
            yield result
            if self._seconds_left < 0 and spent > done * self._slow_job and not needs_python() and core_count() > 1:
                yield from in_threads(work, jobs, core_count())


def in_threads(work: Callable[[Job], Result], jobs: Iterable[Job], cores: int) -> Iterator[Result]:
    """For jobs that are known to be slow. Only a few results are ever held."""
    from concurrent.futures import Future, ThreadPoolExecutor

    stop = Event()
    pool = ThreadPoolExecutor(cores, initializer=interrupts.stop.set, initargs=(stop,))
    running: deque[Future[Result]] = deque()
    try:
        for job in jobs:
            running.append(pool.submit(work, job))
            if len(running) > 4 * cores:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    except BaseException:
        stop.set()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
