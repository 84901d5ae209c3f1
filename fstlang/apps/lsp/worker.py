"""The analyst's process. Kernels hold the interpreter's lock, so in a thread they would freeze the server."""

from __future__ import annotations

import asyncio
from functools import cache
from typing import TYPE_CHECKING, Any

from fstlang.base.settings import CompileSettings
from fstlang.base.workers import Interrupted, Worker, WorkerDied, WorkerFailed

if TYPE_CHECKING:
    from fstlang.apps.lsp.analyst import Analyst


@cache
def _analyst(settings: CompileSettings) -> Analyst:
    from fstlang.apps.lsp.analyst import Analyst

    return Analyst(settings)


def _prepare(settings: CompileSettings) -> None:
    _analyst(settings)


def _answer(settings: CompileSettings, method: str, arguments: tuple[object, ...]) -> object:
    return getattr(_analyst(settings), method)(*arguments)


class AnalystProcess:
    def __init__(self, settings: CompileSettings) -> None:
        self.settings = settings
        self.doing = ""  # the method that it is running
        self._turn = asyncio.Lock()
        self._worker: Worker | None = None

    async def ask(self, method: str, *arguments: object) -> Any:
        """Call a method of the Analyst. A caller may stop waiting: a call not yet begun is dropped, any other ends."""
        await self._turn.acquire()
        if isinstance(answer := await asyncio.shield(self._call(method, arguments)), Exception):
            raise answer
        return answer

    async def _call(self, method: str, arguments: tuple[object, ...]) -> object:
        try:
            if not (self._worker and self._worker.is_alive):
                self.stop()
                self._worker = Worker({}, interruptible=True)
                await asyncio.to_thread(self._worker.call, _prepare, self.settings)  # imports are never interrupted
            self.doing = method
            return await asyncio.to_thread(self._worker.call, _answer, self.settings, method, arguments)
        except Interrupted as interruption:
            return interruption
        except WorkerDied as death:
            return WorkerFailed(f"the compiler {death}; it starts again at the next edit")
        except WorkerFailed as failure:
            return WorkerFailed(f"the compiler failed: {failure}")
        except asyncio.CancelledError:  # the server is ending, and would wait for that thread
            self.stop()
            raise
        finally:
            self.doing = ""
            self._turn.release()

    def interrupt(self) -> None:
        if self._worker and self.doing:
            self._worker.interrupt()

    def stop(self) -> None:
        if self._worker:
            self._worker.kill()
