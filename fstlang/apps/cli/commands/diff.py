"""`fstlang diff`."""

import warnings

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.opening import ModelOptions
from fstlang.base.diagnostics import MoreResults
from fstlang.fst.transducer import Transducer
from fstlang.output.messages import showing_progress
from fstlang.output.table import Formatter


@click.command()
@options.model_argument("old")
@options.model_argument("new")
@options.use
@options.settings
@options.limit("List N pairs of each kind.", 50)
@options.format_of("Diff")
def diff(old: str, new: str, model: ModelOptions, limit: int, out: Formatter) -> None:
    """List the pairs that NEW has gained (+), lost (-) or given another weight (~). The shortest come first.

    \b
      fstlang diff yesterday.fstc nouns.fstl
    """
    from fstlang.workbench.diff import diff as differences

    before, after = (model.named(name).open(Transducer) for name in (old, new))
    with showing_progress():
        changes = differences(before, after, limit)
    out.print(changes)
    for name, found in changes._asdict().items():
        if found.more and "more" not in out.writer(type(changes)).shows:
            advice = "; raise --limit to see them" if found.more == "more" else ""
            warnings.warn(f"{found.more} pairs are {name}{advice}", MoreResults, stacklevel=1)
