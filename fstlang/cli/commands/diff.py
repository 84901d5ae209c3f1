"""`fstlang diff`."""

import warnings

import click

from fstlang.automata.transducer import Transducer
from fstlang.cli.common import (
    open_as,
    showing_progress,
)
from fstlang.cli.options import (
    format_option,
    limit_option,
    model_argument,
    settings_options,
    use_option,
)
from fstlang.cli.reports import table_text
from fstlang.cli.streams import emit, json_line
from fstlang.diagnostics import MoreResults
from fstlang.settings import CompileSettings


@click.command()
@model_argument("old")
@model_argument("new")
@use_option
@settings_options
@limit_option("List N pairs each way.", 50)
@format_option()
def diff(old: str, new: str, use: str | None, settings: CompileSettings, limit: int, output_format: str) -> None:
    """List the pairs that NEW has gained (+) and lost (-). The shortest come first.

    \b
      fstlang diff yesterday.fstc nouns.fstl
    """
    from fstlang.tools.diff import surplus

    before, after = (open_as(Transducer, model, use, settings) for model in (old, new))
    with showing_progress():
        changes = {"gained": surplus(after, before, limit), "lost": surplus(before, after, limit)}
    if output_format == "json":
        listed = {
            name: {"pairs": [pair[:2] for pair in found.pairs], "more": found.more} for name, found in changes.items()
        }
        emit(json_line(listed))
        return
    rows = [[sign, *pair[:2]] for sign, found in zip("+-", changes.values(), strict=True) for pair in found.pairs]
    emit(table_text(rows, output_format) if rows else "")
    for name, found in changes.items():
        if found.more:
            advice = "; raise --limit to see them" * (found.more == "more")
            warnings.warn(f"{found.more} pairs are {name}{advice}", MoreResults, stacklevel=1)
    if output_format == "text" and not rows and not any(found.more for found in changes.values()):
        emit("no pairs gained or lost\n")
