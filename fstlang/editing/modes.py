"""The playground's modes and starters, made from each notation."""

import re
from inspect import getfile
from pathlib import Path
from typing import NamedTuple

from fstlang.language.lexer import Lexer
from fstlang.loading.registry import NOTATIONS

_WORD = r"\p{L}\p{N}_"
_WHOLE = {r"[^\W\d_]": r"\p{L}", r"[^\W_]": r"[\p{L}\p{N}]", r"\w": f"[{_WORD}]", r"\b": f"(?![{_WORD}])"}


def _in_javascript(pattern: str) -> str:
    r"""Which has no possessive repeats, and only ASCII in \w. A \b must stand at the end of a word."""

    def translated(part: re.Match[str]) -> str:
        text = _WHOLE.get(part[0], part[0])
        return re.sub(r"\\.", lambda escape: _WORD if escape[0] == r"\w" else escape[0], text[0] if part[1] else text)

    return re.sub(r"\\.|\[(?:\\.|[^\]])*\]|([*+?]\+)", translated, pattern)


def playground_modes() -> dict[str, object]:
    """By ending; and under "", for any other file."""
    lexers = {"": Lexer()} | {ending: n.lexer for n in NOTATIONS if n.lexer for ending in n.endings}
    return {
        ending: {
            "comment": [lexer.comment, lexer.comment_end],
            "states": {
                name: [[_in_javascript(match.pattern), match.styles, following] for match, following in rules]
                for name, rules in lexer.states().items()
            },
        }
        for ending, lexer in lexers.items()
    }


class Starter(NamedTuple):
    path: Path
    title: str


# The files that a new grammar can start from, by name.
STARTERS = {
    name: Starter(Path(getfile(type(notation))).parent / "starters" / name, title)
    for notation in NOTATIONS
    for name, title in notation.starters
}
