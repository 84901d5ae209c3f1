"""pydot graphs: their common look, safe labels, and the files made of them."""

import re
from collections.abc import Sequence
from html import escape
from pathlib import Path

import pydot

from fstlang.base.bidi import with_directions
from fstlang.base.diagnostics import FstlangError, printable
from fstlang.io.outputs import FileFormat, write_output
from fstlang.workbench.drawing import graphviz

FORMATS = ("svg", "png", "pdf", "dot")
FONT = '"Helvetica,Arial,sans-serif"'
INK = '"#1f2933"'
ACCENT = '"#d9480f"'
FAINT = '"#9aa5b1"'
PAPER = '"#eef4fb"'
HIGHLIGHT = '"#ffe8d9"'


def label(*lines: str) -> str:
    """A DOT string that shows the lines as they are. Graphviz would obey backslashes, and decode entities."""
    escaped = (_literal(line).replace('"', '\\"').replace("&", "&amp;") for line in lines)
    # Graphviz leaves the record of an empty first line uninitialised, and may crash when it frees it.
    return '"' + "\\n".join(line or (" " if lines[1:] else "") for line in escaped) + '"'


def partly_lit_label(lit: Sequence[str], others: Sequence[str]) -> str:
    """As `label`, with the first lines in the accent colour."""
    return f"<<font color={ACCENT}>{markup(*lit)}</font><br/>{markup(*others)}>"


def markup(*lines: str) -> str:
    """The lines as they are, for one of Graphviz's HTML-like labels."""
    return "<br/>".join(escape(re.sub("[\ufffe\uffff]", "\ufffd", text)) or " " for text in map(_literal, lines))


def _literal(text: str) -> str:
    """With backslashes escaped, and the upper side kept to the left of its colon in a right-to-left script."""
    return with_directions(printable(text)).replace("\\", "\\\\")


def new_picture(**attributes: str) -> pydot.Dot:
    picture = pydot.Dot("picture", graph_type="digraph", fontname=FONT, pad="0.15", **attributes)
    picture.set_node_defaults(fontname=FONT, fontsize="12", color=INK, fontcolor=INK)
    picture.set_edge_defaults(fontname=FONT, fontsize="12", color=INK, fontcolor=INK, arrowsize="0.7")
    return picture


def render(picture: pydot.Dot, format_name: str) -> bytes:
    dot = picture.to_string()
    return dot.encode() if format_name == "dot" else graphviz.draw(dot, format_name)


def format_for(path: Path) -> str:
    format_name = path.suffix.lower().removeprefix(".")
    if format_name not in FORMATS:
        raise FstlangError(f"cannot tell what to write from the name {path}", hint="end it in .svg, .png, .pdf or .dot")
    return format_name


def write_picture(picture: pydot.Dot, path: Path) -> None:
    write_output(path, FileFormat.named(format_for(path)), [render(picture, format_for(path))])
