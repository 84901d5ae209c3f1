"""Long work says what it is doing here; a front end may listen."""

from collections.abc import Callable
from contextvars import ContextVar

listener: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)


def announce(activity: str) -> None:
    if listen := listener.get():
        listen(activity)
