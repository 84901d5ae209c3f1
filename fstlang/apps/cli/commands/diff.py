"""`fstlang diff`."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING

import click

from fstlang.apps.cli.common import open_as, showing_progress
from fstlang.apps.cli.options import format_option, limit_option, model_argument, settings_options, use_option
from fstlang.apps.cli.reports import table_text
from fstlang.apps.cli.streams import emit, json_line
from fstlang.base.diagnostics import MoreResults
from fstlang.fst.table import format_weight
from fstlang.fst.transducer import Transducer

if TYPE_CHECKING:
    from fstlang.workbench.diff import PairChange
from fstlang.base.settings import CompileSettings


@click.command()
@model_argument("old")
@model_argument("new")
@use_option
@settings_options
@limit_option("List N pairs of each kind.", 50)
@format_option()
def diff(old: str, new: str, use: str | None, settings: CompileSettings, limit: int, output_format: str) -> None:
    """List the pairs that NEW has gained (+), lost (-) or given another weight (~). The shortest come first.

    \b
      fstlang diff yesterday.fstc nouns.fstl
    """
    from fstlang.workbench.diff import diff as differences

    before, after = (open_as(Transducer, model, use, settings) for model in (old, new))
    with showing_progress():
        changes = differences(before, after, limit)._asdict()
    if output_format == "json":
        listed = {
            name: {"pairs": list(map(_as_json, found.pairs)), "more": found.more} for name, found in changes.items()
        }
        emit(json_line(listed))
        return
    rows = [_as_row(sign, pair) for sign, found in zip("+-~", changes.values(), strict=True) for pair in found.pairs]
    width = max(map(len, rows), default=0)
    emit(table_text([row + [""] * (width - len(row)) for row in rows], output_format) if rows else "")
    for name, found in changes.items():
        if found.more:
            advice = "; raise --limit to see them" * (found.more == "more")
            warnings.warn(f"{found.more} pairs are {name}{advice}", MoreResults, stacklevel=1)
    if output_format == "text" and not rows and not any(found.more for found in changes.values()):
        emit("no pairs gained or lost\n")


def _weights(change: PairChange) -> list[float]:
    return [] if change.old_weight is None or change.new_weight is None else [change.old_weight, change.new_weight]


def _direction(change: PairChange) -> list[str]:
    return [f"{'parsing' if change.only_from == 'lower' else 'generating'} only"] if change.only_from else []


def _as_json(change: PairChange) -> list[str | float]:
    return [change.upper, change.lower, *(float(format_weight(w)) for w in _weights(change)), *_direction(change)]


def _as_row(sign: str, change: PairChange) -> list[str]:
    remarks = filter(None, [" -> ".join(map(format_weight, _weights(change))), *_direction(change)])
    return [sign, change.upper, change.lower, *filter(None, [", ".join(remarks)])]
