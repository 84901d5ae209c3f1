"""`fstlang paradigm`."""

import warnings

import click

from fstlang.automata.transducer import Transducer
from fstlang.cli.common import (
    open_as,
)
from fstlang.cli.options import (
    format_option,
    limit_option,
    model_options,
)
from fstlang.cli.reports import table_text
from fstlang.cli.streams import checked_arguments, emit, json_line, tsv_line
from fstlang.cli.words import NO_RESULT
from fstlang.diagnostics import MoreResults
from fstlang.settings import CompileSettings


@click.command()
@model_options
@click.argument("lemmas", nargs=-1, required=True, metavar="LEMMA...")
@limit_option("List N forms, shortest first.", 500)
@format_option()
def paradigm(
    model: str, use: str | None, settings: CompileSettings, lemmas: tuple[str, ...], limit: int, output_format: str
) -> None:
    """Print every form of a lemma. Tags after the lemma narrow it down.

    \b
      fstlang paradigm english sing
      fstlang paradigm turkish ev+N+PL
    """
    from fstlang.tools.tables.paradigms import paradigm_of

    transducer = open_as(Transducer, model, use, settings)
    for lemma in checked_arguments(lemmas):
        found = paradigm_of(transducer, lemma, limit)
        if output_format == "json":
            emit(json_line({"input": lemma, "forms": found.forms, "more": not found.is_complete}))
        elif output_format == "text":
            emit("\n".join(table_text(table, "text") for table in found.tables()) or f"{lemma} has no forms\n")
        else:
            lines = (tsv_line(analysis, form) for analysis, forms in sorted(found.forms.items()) for form in forms)
            emit("".join(lines) or tsv_line(lemma, NO_RESULT))
        if not found.is_complete:
            notice = f"{lemma} has more than {limit} forms; raise --limit, or add tags to the lemma"
            warnings.warn(notice, MoreResults, stacklevel=1)
