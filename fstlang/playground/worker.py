"""The process that compiles, so that the server outlives any grammar. It answers each line of JSON with one."""

import json
import os
import signal
import sys
import traceback
import warnings
from pathlib import Path
from typing import Any

from fstlang.diagnostics import FstlangError
from fstlang.playground.messages import Question, Reply, refusal
from fstlang.settings import CompileSettings

SPARE_SECONDS = 10


def main(megabytes: int, seconds: int, settings: CompileSettings) -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # a stray print must not pass for a reply
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    warnings.simplefilter("ignore")

    from fstlang.playground.desk import Desk
    from fstlang.playground.shelf import Shelf

    _cap_memory(megabytes)
    desks: dict[str | None, Desk] = {}

    def reply_to(job: str, folder: str | None, question: dict[str, Any]) -> Reply:
        if folder not in desks:
            desks[folder] = Desk(Shelf(Path(folder) if folder else None, settings))
        try:
            signal.signal(signal.SIGINT, signal.default_int_handler)
            return desks[folder].do(job, Question(**question))
        finally:
            signal.signal(signal.SIGINT, signal.SIG_IGN)

    print("ready", file=replies, flush=True)
    for line in sys.stdin:
        _end_in(seconds + SPARE_SECONDS)
        try:
            reply = reply_to(**json.loads(line))
        except KeyboardInterrupt:
            reply = {"error": "interrupted"}
        except MemoryError:
            reply = {"out_of_memory": True}
        except FstlangError as error:
            reply = refusal(error)
        except Exception as error:
            traceback.print_exc()
            reply = {"error": f"a fault in fstlang itself: {error!r}", "hint": "the terminal has the details"}
        _end_in(0)
        print(json.dumps(reply), file=replies, flush=True)


def _cap_memory(megabytes: int) -> None:
    if sys.platform == "linux":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        most = megabytes << 20 if hard == resource.RLIM_INFINITY else min(megabytes << 20, hard)
        resource.setrlimit(resource.RLIMIT_DATA, (most, hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _end_in(seconds: int) -> None:
    """In case the server is killed, and cannot stop this process."""
    if sys.platform != "win32":
        signal.alarm(seconds)


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), CompileSettings(*json.loads(sys.argv[3])))
