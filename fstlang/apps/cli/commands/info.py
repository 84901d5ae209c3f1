"""`fstlang info`."""

import click

from fstlang.apps.cli.common import model_in, open_model
from fstlang.apps.cli.options import format_option, model_options
from fstlang.apps.cli.reports import table_text
from fstlang.apps.cli.streams import emit, json_line
from fstlang.base.settings import CompileSettings


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(value) or "none" if isinstance(value, list) else str(value)


@click.command()
@model_options
@click.option("--table", is_flag=True, help="Print the transition table.")
@click.option("--tuple", "as_tuple", is_flag=True, help="Print the formal definition (Q, Σ, δ, q0, F).")
@click.option("--expand", is_flag=True, help="With --table or --tuple: the compiled machine, not the one as written.")
@format_option()
def info(
    model: str,
    use: str | None,
    settings: CompileSettings,
    table: bool,
    as_tuple: bool,
    expand: bool,
    output_format: str,
) -> None:
    """Show a model's sizes and properties.

    \b
      fstlang info english
      fstlang info sheep.fstl --table --tuple
    """
    from fstlang.fst.transducer import Transducer
    from fstlang.workbench.transition_table import formal_tuple, transition_table

    bundle = open_model(model, use, settings)
    chosen = bundle.model()
    if not (table or as_tuple):
        facts = {**chosen.facts(), "definitions": list(bundle.makers)}
        listed = [[key, _shown(value)] for key, value in facts.items()]
        return emit(json_line(facts) if output_format == "json" else table_text(listed, output_format))
    transducer = model_in(bundle, [Transducer.kind])
    assert isinstance(transducer, Transducer)
    rows = transition_table(transducer, expand=expand) if table else None
    formal = formal_tuple(transducer, expand=expand) if as_tuple else None
    if output_format == "json":
        return emit(json_line({key: value for key, value in (("table", rows), ("tuple", formal)) if value}))
    if rows:
        emit(table_text(rows, output_format))
    return emit("\n" * table + formal + "\n" if formal else "")
