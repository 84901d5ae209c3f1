"""Tables and named figures, in each output format."""

import math
from collections.abc import Mapping
from typing import Any

from fstlang.apps.cli.streams import emit, json_line, tsv_line
from fstlang.base.columns import aligned
from fstlang.base.diagnostics import printable
from fstlang.base.measures import Overlap


def finite(value: Any) -> Any:
    """JSON has no infinity, so there it is null. Takes a number, or lists of them."""
    return list(map(finite, value)) if isinstance(value, list) else value if math.isfinite(value) else None


def table_text(rows: list[list[str]], output_format: str) -> str:
    return aligned(rows) + "\n" if output_format == "text" else "".join(tsv_line(*row) for row in rows)


def percent(share: float) -> float:
    return round(100 * share, 2)


def overlap_figures(overlap: Overlap, prefix: str = "") -> dict[str, float]:
    shares = {"precision": overlap.precision, "recall": overlap.recall, "F1": overlap.f1}
    return {prefix + name: percent(share) for name, share in shares.items()}


def show_figures(figures: Mapping[str, float], output_format: str) -> None:
    rounded = {name: round(value, 2) for name, value in figures.items()}
    if output_format == "json":
        emit(json_line({name: finite(value) for name, value in rounded.items()}))
    else:
        emit(table_text([[name, str(value)] for name, value in rounded.items()], output_format))


def listed_line(text: str, output_format: str) -> str:
    """For a result that answers no input."""
    if output_format == "json":
        return json_line({"output": text})
    return tsv_line(text) if output_format == "tsv" else printable(text) + "\n"
