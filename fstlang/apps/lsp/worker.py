"""The backend's process. Kernels hold the interpreter's lock, so in a thread they would freeze the server."""

import asyncio
from collections.abc import Callable
from functools import cache
from typing import TypeVar

from fstlang.apps.lsp.backend import EditorBackend
from fstlang.base.settings import CompileSettings
from fstlang.base.workers import Interrupted, Worker, WorkerDied, WorkerFailed

Result = TypeVar("Result")


@cache
def _backend(settings: CompileSettings) -> EditorBackend:
    return EditorBackend(settings)


def _answer(settings: CompileSettings, method: Callable[..., Result], *arguments: object) -> Result:
    return method(_backend(settings), *arguments)


class BackendProcess:
    def __init__(self, settings: CompileSettings) -> None:
        self.settings = settings
        self.doing: Callable[..., object] | None = None  # the method that it is running
        self._turn = asyncio.Lock()
        self._worker: Worker | None = None

    async def ask(self, method: Callable[..., Result], *arguments: object) -> Result:
        """Call a method of the backend. A caller may stop waiting: a call not yet begun is dropped, any other ends."""
        await self._turn.acquire()
        if isinstance(answer := await asyncio.shield(self._call(method, arguments)), Exception):
            raise answer
        return answer

    async def _call(self, method: Callable[..., Result], arguments: tuple[object, ...]) -> Result | Exception:
        try:
            if not (self._worker and self._worker.is_alive):
                self.stop()
                self._worker = Worker({}, interruptible=True)
                await asyncio.to_thread(self._worker.call, _answer, self.settings, id)  # imports are never interrupted
            self.doing, worker = method, self._worker
            return await asyncio.to_thread(lambda: worker.call(_answer, self.settings, method, *arguments))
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
            self.doing = None
            self._turn.release()

    def interrupt(self) -> None:
        if self._worker and self.doing:
            self._worker.interrupt()

    def stop(self) -> None:
        if self._worker:
            self._worker.kill()
