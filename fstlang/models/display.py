"""How a model shows itself in a notebook."""

from html import escape

from fstlang.base.diagnostics import FstlangError
from fstlang.base.limits import LimitError
from fstlang.base.model import Model
from fstlang.fst.transducer import Transducer
from fstlang.models.kind import Kind
from fstlang.models.pictures import picture_of
from fstlang.models.registry import kind_of
from fstlang.workbench.drawing.pictures import render
from fstlang.workbench.samples import SHOWN

# Graphviz takes seconds over more, and nobody could read the result in a cell.
MOST_ARROWS = 150
_TOO_DETAILED = ("final states", "symbols")
WHAT_TO_DRAW = (
    'It is too large to draw here. Draw the paths of one word with fstlang.draw(model, "word.svg", word="..."), '
    'or show one part of it, as in fstlang.load(source, name="...").'
)


def sizes(model: Model) -> str:
    """One line, such as `Sheep (transducer): states 4, arcs 4`."""
    facts = model.facts()
    counts = [f"{key} {value:,}" for key, value in facts.items() if type(value) is int and key not in _TOO_DETAILED]
    return f"{model.name or 'machine'} ({facts['kind']})" + (f": {', '.join(counts)}" if counts else "")


def sample_lines(model: Model, count: int = SHOWN) -> list[str]:
    return kind_of(model).samples(model, count)


def mime_bundle(model: Model) -> dict[str, str]:
    """Its picture; or, where it has none or is too large, a summary with samples."""
    advice = ""
    if kind_of(model).offers(Kind.picture):
        try:
            if len((picture := picture_of(model)).get_edges()) <= MOST_ARROWS:
                return {"image/svg+xml": render(picture, "svg").decode()}
            advice = WHAT_TO_DRAW
        except FstlangError as error:
            is_too_large = isinstance(model, Transducer) and isinstance(error, LimitError)
            advice = WHAT_TO_DRAW if is_too_large else error.diagnostics[0].message
    samples = "".join(f'<div dir="auto">{escape(line)}</div>' for line in sample_lines(model))
    return {
        "text/html": f'<div><b>{escape(sizes(model))}</b><div style="font-family:monospace;white-space:pre;'
        f'width:fit-content;margin:.5em 1.5em">{samples}</div>{escape(advice)}</div>'
    }
