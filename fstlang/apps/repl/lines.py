"""Where a declaration that is typed over several lines ends."""

import re
from collections.abc import Iterable, Iterator

from fstlang.editing.colouring import CLASS, QUOTED
from fstlang.editing.outline import DECLARATION

_INERT = re.compile(rf"{QUOTED}|//.*|{CLASS}")


def is_unfinished(text: str) -> bool:
    if not DECLARATION.match(text.lstrip()) or text.lstrip().startswith(("tags", "symbols")):
        return False
    code = _INERT.sub(lambda inert: "" if inert[0].startswith("//") else "x", text).rstrip()
    if "{" in code and code.count("{") > code.count("}"):
        return True
    return not code.endswith("}") and (code.count("(") > code.count(")") or code.endswith(tuple("=|@&-:~,")))


def statements(lines: Iterable[str]) -> Iterator[str]:
    text = ""
    for line in lines:
        text += line + "\n"
        if not is_unfinished(text):
            yield text
            text = ""
    if text:
        yield text
