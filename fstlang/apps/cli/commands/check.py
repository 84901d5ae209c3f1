"""`fstlang check`."""

import sys

import click

from fstlang.apps.cli.common import build_model, showing_progress
from fstlang.apps.cli.options import model_options, report_format_option
from fstlang.apps.cli.streams import emit, json_line
from fstlang.base.diagnostics import render
from fstlang.base.settings import CompileSettings


@click.command()
@model_options
@click.argument("later_stages", nargs=-1, metavar="[SOURCE]...")
@click.option("--all-messages", is_flag=True, help="List every finding, however many are alike.")
@report_format_option()
def check(
    model: str,
    use: str | None,
    settings: CompileSettings,
    later_stages: tuple[str, ...],
    all_messages: bool,
    output_format: str,
) -> None:
    """Find what compiles but is probably wrong. The exit status is 1 if anything is found.

    \b
      fstlang check nouns.fstl
    """
    from fstlang.models.checking import check as findings_in

    build = build_model(",".join([model, *later_stages]), use, settings)
    with showing_progress():
        findings = findings_in(build)
    if output_format == "json":
        emit(
            "".join(
                json_line({"place": str(f.place), "kind": f.kind, "message": f.message, "hint": f.hint})
                for f in findings
            )
        )
    else:
        emit((render(findings, everything=all_messages) or "nothing found") + "\n")
    sys.exit(1 if findings else 0)
