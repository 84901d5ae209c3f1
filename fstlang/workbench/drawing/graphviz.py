"""Running the Graphviz that pygraphviz bundles.

It runs in a worker, because it can crash, heeds no Ctrl-C, keeps global state, and remarks on fonts to standard error.
The worker imports this module, which therefore imports little.
"""

import atexit
import os
from functools import cache
from threading import Lock

from fstlang.base.workers import Worker, WorkerDied, WorkerFailed


class _Graphviz:
    """The worker is started for the first picture, and kept for the next."""

    def __init__(self) -> None:
        self.owner = os.getpid()
        self.turn = Lock()
        self.worker: Worker | None = None
        atexit.register(self.stop)

    def draw(self, dot: str, format_name: str) -> bytes:
        with self.turn:
            if not (self.worker and self.worker.is_alive):
                self.stop()
                self.worker = Worker(quiet=True)
            return self.worker.call(_draw, dot, format_name)

    def stop(self) -> None:
        if self.worker and self.owner == os.getpid():
            self.worker.kill()


@cache
def graphviz_of(_process_id: int) -> _Graphviz:
    """A forked process must share neither its parent's pipes nor its lock."""
    return _Graphviz()


def draw(dot: str, format_name: str) -> bytes:
    from fstlang.base.diagnostics import FstlangError

    try:
        return graphviz_of(os.getpid()).draw(dot, format_name)
    except WorkerFailed as failure:
        cause = str(failure) if isinstance(failure, WorkerDied) else f"failed: {failure}"
        raise FstlangError(f"there is no picture, because Graphviz {cause}") from None


def _draw(dot: str, format_name: str) -> bytes:
    import pygraphviz

    graph = pygraphviz.AGraph(string=dot)
    if format_name == "png":
        graph.graph_attr["dpi"] = "144"
    return bytes(graph.draw(format=format_name, prog="dot"))
