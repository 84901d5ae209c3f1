"""What runs in the process that compiles, so that the server outlives any grammar."""

from __future__ import annotations

import signal
import sys
import warnings
from functools import cache
from typing import TYPE_CHECKING

from fstlang.apps.playground.files import ServedFiles
from fstlang.apps.playground.messages import PageQuery, Reply, refusal
from fstlang.base.diagnostics import FstlangError

if TYPE_CHECKING:
    from fstlang.apps.playground.backend import PlaygroundBackend

SPARE_SECONDS = 10


def prepare(megabytes: int) -> None:
    warnings.simplefilter("ignore")
    import fstlang.apps.playground.backend  # noqa: F401 - before the first job's clock starts

    if sys.platform == "linux":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        most = megabytes << 20 if hard == resource.RLIM_INFINITY else min(megabytes << 20, hard)
        resource.setrlimit(resource.RLIMIT_DATA, (most, hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def reply_to(job: str, served: ServedFiles, query: PageQuery, seconds: int) -> Reply | None:
    """None if it ran out of memory."""
    _end_in(seconds + SPARE_SECONDS)
    try:
        return _backend_for(served).do(job, query)
    except MemoryError:
        return None
    except FstlangError as error:
        return refusal(error)
    finally:
        _end_in(0)


@cache
def _backend_for(served: ServedFiles) -> PlaygroundBackend:
    from fstlang.apps.playground.backend import PlaygroundBackend

    return PlaygroundBackend(served)


def _end_in(seconds: int) -> None:
    """In case the server is killed, and cannot stop this process."""
    if sys.platform != "win32":
        signal.alarm(seconds)
