"""The Markdown of a hover. Whatever comes from a grammar goes inside a fence, where it stays text."""

import re
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path
from textwrap import dedent

from fstlang.apps.lsp.backend import HoverSection
from fstlang.base.diagnostics import shortened
from fstlang.editing.outline import Declared, notation_of

MOST_LINES = 8
WIDEST_LINE = 160


def fenced(lines: Iterable[str], language: str = "text") -> str:
    text = "\n".join(lines)
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}{language}\n{text}\n{fence}"


def excerpt(declared: Declared) -> str:
    """The comment above a declaration, and its first lines."""
    source, first = declared.whole.source, declared.whole.line_index
    notation = notation_of(Path(source.name))
    assert notation and notation.lexer
    signs = (notation.lexer.comment, "!")

    def is_comment(line: str) -> bool:
        return line.lstrip().startswith(signs)

    above = (source.line_span(index).text for index in range(first - 1, max(-1, first - 1 - MOST_LINES), -1))
    end = source.text.find("\n", declared.whole.end) if declared.whole == declared.place else declared.whole.end
    text = source.text[source.line_starts[first] : end if end >= 0 else None]
    body = [
        line for line in text.split("\n", 20 * MOST_LINES)[: 20 * MOST_LINES] if line.strip() and not is_comment(line)
    ]
    while body[1:] and body[-1].strip() == "}" and "{" not in body[0]:
        body.pop()
    lines = [*reversed(list(takewhile(is_comment, above))), *body[:MOST_LINES]]
    if len(body) > MOST_LINES:
        lines.append("…")
    return fenced((shortened(line, WIDEST_LINE) for line in dedent("\n".join(lines)).split("\n")), notation.name)


def markdown(section: HoverSection) -> str:
    title = re.sub(r"[\\`*_<>\[\]&~#|!]", r"\\\g<0>", section.title)
    return "\n".join(filter(None, (title, fenced(section.lines) if section.lines else "")))
