"""`fstlang paradigm`."""

import warnings

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.opening import ModelOptions, checked_arguments
from fstlang.base.diagnostics import MoreResults
from fstlang.fst.transducer import Transducer
from fstlang.output.table import Formatter


@click.command()
@options.model
@click.argument("lemmas", nargs=-1, required=True, metavar="LEMMA...")
@options.limit("List N forms, shortest first.", 500)
@options.format_of("Paradigm")
def paradigm(model: ModelOptions, lemmas: tuple[str, ...], limit: int, out: Formatter) -> None:
    """Print every form of a lemma. Tags after the lemma narrow it down.

    \b
      fstlang paradigm english sing
      fstlang paradigm turkish ev+N+PL
    """
    from fstlang.workbench.paradigms import paradigm_of

    transducer = model.open(Transducer)
    for number, lemma in enumerate(checked_arguments(lemmas)):
        if number and out.name == "text":
            print()
        found = paradigm_of(transducer, lemma, limit)
        out.print(found)
        if not found.is_complete:
            notice = f"{lemma} has more than {limit} forms; raise --limit, or add tags to the lemma"
            warnings.warn(notice, MoreResults, stacklevel=1)
