"""`fstlang check`."""

import sys

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.opening import ModelOptions
from fstlang.models.results import Findings
from fstlang.output.messages import showing_progress
from fstlang.output.table import Formatter


@click.command()
@options.model
@click.argument("later_stages", nargs=-1, metavar="[SOURCE]...")
@click.option("--all-messages", is_flag=True, help="List every finding, however many are alike.")
@options.format_of(Findings)
def check(model: ModelOptions, later_stages: tuple[str, ...], all_messages: bool, out: Formatter) -> None:
    """Find what compiles but is probably wrong. The exit status is 1 if anything is found.

    \b
      fstlang check nouns.fstl
    """
    from fstlang.models.checking import check as findings_in

    build = model.named(",".join([model.name, *later_stages])).build()
    with showing_progress():
        findings = findings_in(build)
    out.print(Findings(findings, all_messages))
    sys.exit(1 if findings else 0)
