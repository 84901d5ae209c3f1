"""`fstlang steps`."""

from pathlib import Path

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.opening import ModelOptions, checked_arguments, held_models, model_in
from fstlang.base.progress import announce
from fstlang.fst.transducer import Transducer
from fstlang.loading.models import locate_all
from fstlang.output.messages import showing_progress
from fstlang.output.table import Formatter

GOALS = ("nfa", "dfa", "minimal", "regex", "product", "cnf")


@click.command()
@options.model
@click.option("--to", required=True, type=click.Choice(GOALS), help="What to construct.")
@click.option("--step", type=click.IntRange(1), metavar="N", help="Show this step alone, as for one slide.")
@click.option("--eliminate", multiple=True, metavar="STATE", help="With --to regex: these states go first.")
@options.output_file("Draw the steps in a .svg, .png, .pdf or .dot file.", required=False)
@options.format_of("Construction")
def steps(
    model: ModelOptions, to: str, step: int | None, eliminate: tuple[str, ...], output: Path | None, out: Formatter
) -> None:
    """Show a textbook's construction, step by step.

    \b
      nfa      Thompson's construction, from an expression
      dfa      the subset construction
      minimal  minimisation by partitions
      regex    state elimination
      product  the pairs of states of A & B or A @ B
      cnf      each stage of a grammar's Chomsky normal form

    \b
      fstlang steps sheep.fstl --use Pattern --to nfa
      fstlang steps sheep.fstl --to regex -o sheep.svg
    """
    from fstlang.loading.rebuilding import rebuild_if_known, typed_builds
    from fstlang.models.steps import construction_of
    from fstlang.workbench.drawing.pictures import write_picture
    from fstlang.workbench.steps.slides import construction_picture

    options.refuse_without("to regex", to == "regex", eliminate=checked_arguments(eliminate))
    if output:
        options.require_picture(output)
        if click.get_current_context().get_parameter_source("out") == click.ParameterSource.COMMANDLINE:
            raise click.UsageError("-o writes a picture, so it takes no --format")
    chosen = model_in(model.bundle(), ["transducer", "grammar"])
    with showing_progress():
        build = typed_builds[chosen]() if chosen in typed_builds else None
        if isinstance(chosen, Transducer) and model.name not in held_models():
            build = rebuild_if_known(locate_all(model.name), model.use, model.settings)
        construction = construction_of(chosen, build, to, eliminate)
        construction = construction.only(step) if step else construction
        if output:
            announce("drawing")
            write_picture(construction_picture(construction), output)
            return
    out.print(construction)
