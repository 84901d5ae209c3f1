"""`fstlang paradigm`."""

import warnings

import click

from fstlang.apps.cli.common import open_as
from fstlang.apps.cli.options import format_option, limit_option, model_options
from fstlang.apps.cli.reports import table_text
from fstlang.apps.cli.streams import checked_arguments, emit, json_line, tsv_line
from fstlang.apps.cli.words import NO_RESULT
from fstlang.base.diagnostics import MoreResults
from fstlang.base.settings import CompileSettings
from fstlang.fst.transducer import Transducer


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
    from fstlang.workbench.paradigms import paradigm_of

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
