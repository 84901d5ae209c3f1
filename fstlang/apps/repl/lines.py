"""Where a declaration that is typed over several lines ends."""

from collections.abc import Iterable, Iterator

from fstlang.loading.registry import FSTL


def statements(lines: Iterable[str]) -> Iterator[str]:
    text = ""
    for line in lines:
        text += line + "\n"
        if not FSTL.lexer.is_unfinished(text):
            yield text
            text = ""
    if text:
        yield text
