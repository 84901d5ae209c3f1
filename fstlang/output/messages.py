"""What goes to standard error: warnings, and on a terminal what long work is doing."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from fstlang.base import progress
from fstlang.base.diagnostics import Diagnostic, FstlangError, FstlangWarning, printable

QUIET_SECONDS = 0.5


def show_warnings(text: str) -> None:
    if text:
        print(*map(printable, text.split("\n")), sep="\n", file=sys.stderr, flush=True)


def handle_warnings(*, strict: bool) -> None:
    """From now on, show each of Python's warnings as one of ours; or with `strict`, raise it as an error."""

    def show(message: Warning | str, *_details: object, **_more: object) -> None:
        if strict:
            raise FstlangError(str(message))
        show_warnings(str(Diagnostic(str(message), severity="warning")))

    warnings.simplefilter("always", FstlangWarning)
    warnings.showwarning = show


@contextmanager
def showing_progress() -> Iterator[None]:
    """On a terminal, a spinner that says what long work is doing."""
    if not sys.stderr.isatty():
        yield
        return
    import threading

    activity = ["working"]
    done = threading.Event()

    def spin() -> None:
        if done.wait(QUIET_SECONDS):
            return
        from rich.console import Console
        from rich.text import Text

        with Console(stderr=True).status(Text(printable(activity[0]))) as status:
            while not done.is_set():
                status.update(Text(printable(activity[0])))
                done.wait(0.1)

    spinner = threading.Thread(target=spin, daemon=True)
    token = progress.listener.set(lambda text: activity.__setitem__(0, text))
    spinner.start()
    try:
        yield
    finally:
        done.set()
        spinner.join()
        progress.listener.reset(token)
