"""The child process that the language server, the playground, pictures and parallel work all use."""

import os
import signal
import subprocess
import sys
import time

import pytest

from fstlang.base.progress import announce, listener
from fstlang.base.workers import Interrupted, Worker, WorkerDied, WorkerFailed


@pytest.fixture
def worker():
    started = Worker(quiet=True, interruptible=True)
    yield started
    started.kill()


def test_it_outlives_an_exception_and_a_stray_print_or_read(worker):
    with pytest.raises(WorkerFailed, match="ZeroDivisionError"):
        worker.call(divmod, 1, 0)
    worker.call(print, "stray", flush=True)
    assert worker.call(os.read, 0, 10) == b""
    assert worker.call(int, "11", base=2) == 3


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no signals")
def test_a_death_is_named(worker):
    with pytest.raises(WorkerDied, match="broke off: abort"):
        worker.call(os.abort)
    with pytest.raises(WorkerDied):
        worker.call(int)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no signals")
def test_an_interrupt_stops_only_a_call_under_way(worker):
    worker.call(int)
    worker.interrupt()
    with pytest.raises(Interrupted):
        worker.call(signal.raise_signal, signal.SIGINT)
    assert worker.call(os.getpid) == worker.process.pid


def test_a_call_that_its_caller_abandons_is_not_answered_later(worker, monkeypatch):
    def impatient():
        raise TimeoutError

    with monkeypatch.context() as patch, pytest.raises(TimeoutError):
        patch.setattr(worker, "receive", impatient)
        worker.call(time.sleep, 100)
    assert not worker.is_alive


def test_a_worker_for_one_call_passes_its_progress_on():
    heard = []
    token = listener.set(heard.append)
    try:
        with Worker(quiet=True, one_call=True) as worker:
            worker.call(announce, "round 1")
    finally:
        listener.reset(token)
    assert heard == ["round 1"] and not worker.is_alive


READING = """
import asyncio, os, sys
from fstlang.apps.lsp.worker import BackendProcess
from fstlang.base.settings import CompileSettings

backend = BackendProcess(CompileSettings())
asyncio.run(backend.ask(repr))
print(backend._worker.call(os.read, 0, 100), sys.stdin.read())
backend.stop()
"""


def test_the_language_servers_worker_has_no_share_in_the_editors_input():
    done = subprocess.run([sys.executable, "-c", READING], input="from the editor", capture_output=True, text=True)
    assert done.stdout == "b'' from the editor\n", done.stderr
