"""Between our places and the editor's, which counts in the units that it has agreed on, mostly UTF-16."""

from bisect import bisect_right

from lsprotocol import types
from pygls.workspace import PositionCodec

from fstlang.apps.lsp.backend import TextPosition
from fstlang.base.diagnostics import Source, Span
from fstlang.base.symbols import nfc


def _line(source: Source, index: int) -> Span:
    return source.line_span(min(index, len(source.line_starts) - 2))


def offset_of(codec: PositionCodec, source: Source, position: types.Position) -> int:
    line = _line(source, position.line)
    text = line.text
    columns = range(len(text) + 1)
    return line.start + bisect_right(columns, position.character, key=lambda c: codec.client_num_units(text[:c])) - 1


def range_of(codec: PositionCodec, span: Span) -> types.Range:
    def position(offset: int) -> types.Position:
        line = _line(span.source, span.source.span(offset, offset).line_index)
        return types.Position(line.line_index, codec.client_num_units(span.source.text[line.start : offset]))

    return types.Range(position(span.start), position(span.end))


def offset_of_point(source: Source, point: TextPosition) -> int:
    """The editor's line may hold decomposed letters, and so be longer than the compiler's."""
    line = _line(source, point.line)
    text = line.text
    return line.start + bisect_right(range(len(text) + 1), point.column, key=lambda c: len(nfc(text[:c]))) - 1
