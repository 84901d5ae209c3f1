"""A worker: a child process that calls functions for this one, and whose crash or killing costs only that call.

Unlike multiprocessing, it neither forks a program that may have threads, nor runs its main module again, nor shares
standard input with it. Calls and results are pickled over two pipes. State lives in the called modules.
"""

from __future__ import annotations

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import ParamSpec, Self, TypeVar, cast

from fstlang.base.progress import announce, listener

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

ONE_BLAS_THREAD = {"OPENBLAS_NUM_THREADS": "1"}
ONE_CORE = {"FSTLANG_CORES": "1", **ONE_BLAS_THREAD}  # the environment of one process among several


class Interrupted(Exception):
    """The call was stopped on request."""


class WorkerFailed(Exception):
    """The call raised an exception, whose traceback went to the worker's standard error."""


class WorkerDied(WorkerFailed):
    """Its text completes a sentence such as "the compiler ..."."""


class Worker:
    """One call at a time. Another thread may `interrupt` or `kill` it meanwhile.

    Unless it is `interruptible` it ignores Ctrl-C, which is for the process that it works for. In its `own_session`
    it gets no signal from the terminal, and its children are killed with it.

    A worker for `one_call` is for a library that heeds no signal: it ends at once on Ctrl-C or when this process
    dies, and what it announces is passed on.
    """

    def __init__(
        self,
        environment: Mapping[str, str] = ONE_CORE,
        *,
        quiet: bool = False,
        interruptible: bool = False,
        own_session: bool = False,
        one_call: bool = False,
    ) -> None:
        mode = "one-call" if one_call else "interruptible" if interruptible else "plain"
        try:
            # -P keeps the working folder out of the path, where a file could stand in for a module.
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, mode],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL if quiet else None,
                env={**os.environ, **environment, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                start_new_session=own_session,
            )
        except OSError as error:
            raise WorkerDied(f"could not be started: {error.strerror}") from None
        self._own_session = own_session
        self._was_killed_to_interrupt = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.kill()

    @property
    def is_alive(self) -> bool:
        return self.process.poll() is None

    def call(
        self, function: Callable[Parameters, Result], *arguments: Parameters.args, **named: Parameters.kwargs
    ) -> Result:
        try:
            self.send(function, *arguments, **named)
            return cast(Result, self.receive())
        except (Interrupted, WorkerFailed):
            raise
        except BaseException:
            self.kill()  # or the next call would get this one's result
            raise

    def send(
        self, function: Callable[Parameters, object], *arguments: Parameters.args, **named: Parameters.kwargs
    ) -> None:
        """Begins a call. If the worker is dead, `receive` says so."""
        assert self.process.stdin
        message = pickle.dumps((function, arguments, named))
        with suppress(OSError, ValueError):
            self.process.stdin.write(message)
            self.process.stdin.flush()

    def receive(self) -> object:
        assert self.process.stdout
        try:
            while (reply := pickle.load(self.process.stdout))[0] == "announced":
                announce(reply[1])
            outcome, value = reply
        except (ValueError, EOFError, pickle.UnpicklingError):
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(1)  # a Python that is on its way out closes its files first
            self.kill()
            raise (Interrupted if self._was_killed_to_interrupt else WorkerDied)(_fate(self.process.wait())) from None
        if outcome != "returned":
            raise Interrupted if outcome == "interrupted" else WorkerFailed(value)
        return value

    def interrupt(self) -> None:
        """The worker lives on, with all that it knows; but Windows has no such signal."""
        if sys.platform == "win32":
            self._was_killed_to_interrupt = True
            self.process.kill()
        else:
            self.process.send_signal(signal.SIGINT)

    def kill(self) -> None:
        if sys.platform != "win32" and self._own_session and self.process.returncode is None:
            with suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)
        with suppress(OSError), self.process:
            self.process.kill()


def _fate(status: int) -> str:
    if status >= 0:
        return f"broke off with status {status}"
    if -status == signal.SIGKILL:
        return "broke off: it was killed, perhaps by the system for lack of memory"
    return f"broke off: {(signal.strsignal(-status) or 'unknown signal').lower()}"


def _serve(mode: str) -> None:
    """Until its input closes."""
    is_calling = False

    def interrupt(*_details: object) -> None:
        nonlocal is_calling
        if is_calling:
            is_calling = False
            raise KeyboardInterrupt

    def reply(message: bytes) -> None:
        try:
            results.write(message)
            results.flush()
        except OSError:
            os._exit(1)  # nobody is left to tell

    if mode != "one-call":
        signal.signal(signal.SIGINT, interrupt if mode == "interruptible" else signal.SIG_IGN)
    elif signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    calls, results = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A stray read or print must not touch the pipes.
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(2 if sys.stderr else nothing, 1)
    while calls.peek(1):
        function, arguments, named = pickle.load(calls)
        if mode == "one-call":
            _end_with(calls.fileno())
            listener.set(lambda activity: reply(pickle.dumps(("announced", activity))))
        try:
            try:
                is_calling = True
                message = pickle.dumps(("returned", function(*arguments, **named)))
            finally:
                is_calling = False
        except KeyboardInterrupt:
            message = pickle.dumps(("interrupted", None))
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            message = pickle.dumps(("raised", repr(error)))
        reply(message)


def _end_with(pipe: int) -> None:
    """The pipe closes when the parent dies. The thread that waits for that must not need the interpreter's lock."""
    from threading import Thread

    from fstlang.base._lifeline import exit_when_input_closes

    os.dup2(pipe, 0)
    Thread(target=exit_when_input_closes, daemon=True).start()


if __name__ == "__main__":
    _serve(sys.argv[1])
