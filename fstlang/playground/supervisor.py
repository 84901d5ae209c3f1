"""The server's hold on the worker: one job at a time, a deadline for each, and a new worker when one is lost."""

import asyncio
import json
import os
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from fstlang.diagnostics import FstlangError
from fstlang.playground.messages import Question, Reply
from fstlang.settings import CompileSettings

GRACE_SECONDS = 2  # for an interrupted worker to stop by itself, and so keep what it has compiled
LONGEST_REPLY = 1 << 28


class Supervisor:
    def __init__(self, seconds: int, megabytes: int, settings: CompileSettings) -> None:
        self.seconds, self.megabytes, self.settings = seconds, megabytes, settings
        self._process: asyncio.subprocess.Process | None = None
        self._turn = asyncio.Lock()
        self._is_ready = self._is_closed = False

    async def start(self) -> asyncio.subprocess.Process:
        if self._process is None or self._process.returncode is not None:
            self._is_ready = False
            self._process = await asyncio.create_subprocess_exec(
                # -P, or a Python file in the served folder could stand in for a module.
                *(sys.executable, "-P", "-m", "fstlang.playground.worker"),
                *(str(self.megabytes), str(self.seconds), json.dumps(self.settings)),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                limit=LONGEST_REPLY,
                env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},  # each thread's buffer counts against the cap
                start_new_session=True,  # Ctrl-C in the terminal is for the server
            )
        return self._process

    async def close(self) -> None:
        self._is_closed = True
        await self._stop()

    async def _stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()

    async def ask(
        self, job: str, folder: Path | None, question: Question, abandoned: Callable[[], Awaitable[object]]
    ) -> Reply:
        """`abandoned` returns once nobody waits for the reply any more."""
        line = json.dumps({"job": job, "folder": folder and str(folder), "question": asdict(question)}) + "\n"
        gone = asyncio.ensure_future(abandoned())
        try:
            async with self._turn:
                if self._is_closed:
                    raise FstlangError("the server is stopping")
                return {} if gone.done() else await self._exchange(line.encode(), gone)
        finally:
            gone.cancel()

    async def _exchange(self, line: bytes, gone: asyncio.Future[Any]) -> Reply:
        process = await self.start()
        assert process.stdin and process.stdout
        if not self._is_ready:  # starting up is no part of a job's time, and cannot be interrupted
            self._is_ready = bool(await process.stdout.readline())
        process.stdin.write(line)
        answer = asyncio.ensure_future(process.stdout.readline())
        reply = None
        try:
            await asyncio.wait([answer, gone], timeout=self.seconds, return_when=asyncio.FIRST_COMPLETED)
            if gone.done() and not answer.done() and sys.platform != "win32":
                with suppress(ProcessLookupError):
                    process.send_signal(signal.SIGINT)
                await asyncio.wait([answer], timeout=GRACE_SECONDS)
            if not answer.done():
                raise FstlangError(
                    f"stopped at the limit of {self.seconds} s",
                    hint="simplify what you last changed, or start `fstlang serve` with more --seconds",
                )
            if not answer.result().endswith(b"\n") or "out_of_memory" in (parsed := json.loads(answer.result())):
                cause = "stopped at" if answer.result() else "the compiler broke off, most likely at"
                raise FstlangError(
                    f"{cause} the limit of {self.megabytes:,} MB of memory",
                    hint="simplify what you last changed, or start `fstlang serve` with more --memory",
                )
            reply = dict(parsed)
            return reply
        finally:
            answer.cancel()
            if reply is None:
                await self._stop()
