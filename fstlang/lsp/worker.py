"""The analyst's process. Kernels hold the interpreter's lock, so in a thread they would freeze the server."""

from __future__ import annotations

import asyncio
import multiprocessing
import os
import signal
import sys
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from fstlang.settings import CompileSettings


class Interrupted(Exception):
    pass


class WorkerFailed(Exception):
    pass


def _work(connection: Connection, settings: CompileSettings) -> None:
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # standard output belongs to the editor
    is_working = False

    def interrupt(*_details: object) -> None:
        nonlocal is_working
        if is_working:
            is_working = False
            raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    from fstlang.lsp.analyst import Analyst

    analyst = Analyst(settings)
    with suppress(EOFError, ConnectionError):
        while True:
            method, arguments = connection.recv()
            try:
                try:
                    is_working = True
                    answer = getattr(analyst, method)(*arguments)
                finally:
                    is_working = False
            except KeyboardInterrupt:
                answer = Interrupted()
            except Exception as error:
                traceback.print_exc()  # into the editor's log
                answer = WorkerFailed(f"the compiler failed: {error!r}")
            connection.send(answer)


class Worker:
    def __init__(self, settings: CompileSettings) -> None:
        self.settings = settings
        self.doing = ""  # the method that it is running
        self._turn = asyncio.Lock()
        self._running: tuple[BaseProcess, Any] | None = None

    async def ask(self, method: str, *arguments: object) -> Any:
        """Call a method of the Analyst. A caller may stop waiting: a call not yet begun is dropped, any other ends."""
        await self._turn.acquire()
        self.doing = method
        if isinstance(answer := await asyncio.shield(self._call(method, arguments)), Exception):
            raise answer
        return answer

    async def _call(self, method: str, arguments: tuple[object, ...]) -> Any:
        try:
            connection = self._connection()
            await asyncio.to_thread(connection.send, (method, arguments))
            return await asyncio.to_thread(connection.recv)
        except (EOFError, OSError):
            self.stop()
            return WorkerFailed("the compiler stopped, perhaps for lack of memory; it starts again at the next edit")
        except asyncio.CancelledError:  # the server is ending, and would wait for that thread
            self.stop()
            raise
        finally:
            self.doing = ""
            self._turn.release()

    def _connection(self) -> Any:
        if not (self._running and self._running[0].is_alive()):
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            process = context.Process(target=_work, args=(theirs, self.settings), daemon=True)
            process.start()
            theirs.close()
            self._running = process, ours
        return self._running[1]

    def interrupt(self) -> None:
        """What has been compiled is kept. On Windows this ends the process, and the next question starts another."""
        if self._running and self.doing and (pid := self._running[0].pid):
            with suppress(OSError):
                os.kill(pid, signal.SIGINT)

    def stop(self) -> None:
        if self._running:
            self._running[0].kill()
            self._running = None
