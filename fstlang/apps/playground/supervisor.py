"""The server's hold on the worker: one job at a time, a deadline for each, and a new worker when one is lost."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import cast

from fstlang.apps.playground.files import ServedFiles
from fstlang.apps.playground.messages import PageQuery, Reply
from fstlang.apps.playground.worker import prepare, reply_to
from fstlang.base.diagnostics import FstlangError
from fstlang.base.settings import CompileSettings
from fstlang.base.workers import ONE_BLAS_THREAD, Interrupted, Worker, WorkerDied, WorkerFailed

GRACE_SECONDS = 2  # for an interrupted worker to stop by itself, and so keep what it has compiled
STOPPED: Reply = {"unreachable": True}  # the page has the words for it
SIMPLIFY = "simplify what you last changed, or start `fstlang serve` with more "


class Supervisor:
    def __init__(self, seconds: int, megabytes: int, settings: CompileSettings) -> None:
        self.seconds, self.megabytes, self.settings = seconds, megabytes, settings
        self._worker: Worker | None = None
        self._turn = asyncio.Lock()
        self._is_ready = self._is_closed = False

    def start(self) -> Worker:
        if not (self._worker and self._worker.is_alive):
            self._stop()
            # Each BLAS thread's buffer would count against the cap on memory.
            self._worker, self._is_ready = Worker(ONE_BLAS_THREAD, interruptible=True, own_session=True), False
            self._worker.send(prepare, self.megabytes)
        return self._worker

    def close(self) -> None:
        self._is_closed = True
        self._stop()

    def _stop(self) -> None:
        if self._worker:
            self._worker.kill()

    async def ask(
        self, job: str, served: ServedFiles, query: PageQuery, abandoned: Callable[[], Awaitable[object]]
    ) -> Reply:
        """`abandoned` returns once nobody waits for the reply any more."""
        gone = asyncio.ensure_future(abandoned())
        try:
            async with self._turn:
                if self._is_closed:
                    return STOPPED
                return {} if gone.done() else await self._exchange(job, served, query, gone)
        except Interrupted:
            return {}
        except WorkerDied as death:
            if self._is_closed:
                return STOPPED
            raise FstlangError(f"the compiler {death}", hint="it starts again at the next edit") from None
        except WorkerFailed as failure:
            raise FstlangError(f"a fault in fstlang itself: {failure}", hint="the terminal has the details") from None
        finally:
            gone.cancel()

    async def _exchange(self, job: str, served: ServedFiles, query: PageQuery, gone: asyncio.Future[object]) -> Reply:
        worker = self.start()
        if not self._is_ready:  # starting up is no part of a job's time, and cannot be interrupted
            self._is_ready = True
            await asyncio.to_thread(worker.receive)
        answer = asyncio.ensure_future(asyncio.to_thread(worker.call, reply_to, job, served, query, self.seconds))
        try:
            await asyncio.wait(
                [cast(asyncio.Future[object], answer), gone], timeout=self.seconds, return_when=asyncio.FIRST_COMPLETED
            )
            if gone.done() and not answer.done():
                worker.interrupt()
                await asyncio.wait([answer], timeout=GRACE_SECONDS)
        finally:
            if is_late := answer.cancel():
                self._stop()
        if is_late:
            raise FstlangError(f"stopped at the limit of {self.seconds} s", hint=SIMPLIFY + "--seconds")
        if (reply := answer.result()) is None:
            self._stop()
            raise FstlangError(f"stopped at the limit of {self.megabytes:,} MB of memory", hint=SIMPLIFY + "--memory")
        return reply
