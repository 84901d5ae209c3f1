"""`fstlang draw`."""

from dataclasses import replace
from pathlib import Path

import click

from fstlang.apps.cli import options
from fstlang.apps.cli.opening import ModelOptions, checked_arguments, model_in
from fstlang.base.limits import MAX_RESULTS
from fstlang.base.progress import announce
from fstlang.fst.transducer import Transducer
from fstlang.io.compiled import Bundle
from fstlang.models.kind import Kind, View
from fstlang.models.registry import KINDS, kind_of
from fstlang.output.messages import showing_progress


@click.command()
@options.model
@options.output_file("A .svg, .png, .pdf or .dot file.")
@click.option("--word", help="Light up the paths of this word or analysis; of a large machine, draw only those.")
@click.option("--expand", is_flag=True, help="Draw the compiled machine letter by letter, not with lexicon names.")
@click.option("--sentence", help="Draw this sentence's best tree, or a tagger's trellis for it.")
@click.option("--chart", is_flag=True, help="With --sentence: draw its CKY chart.")
@click.option("--forest", is_flag=True, help="With --sentence: draw all its trees, packed.")
@click.option("--dependencies", is_flag=True, help="With --sentence: draw labelled arcs over its words.")
@click.option(
    "--tree", type=click.IntRange(1, MAX_RESULTS), metavar="N", help="Draw or light up this tree, not the best."
)
@click.option("--splits", is_flag=True, help="With --chart: show where each constituent splits.")
@click.option("--pointers", is_flag=True, help="With --chart: show the back-pointers.")
@click.option("--probabilities", is_flag=True, help="With --chart: show the probability of each constituent.")
def draw(
    model: ModelOptions,
    output: Path,
    word: str | None,
    expand: bool,
    sentence: str | None,
    chart: bool,
    forest: bool,
    dependencies: bool,
    tree: int | None,
    splits: bool,
    pointers: bool,
    probabilities: bool,
) -> None:
    """Draw a model, or what it makes of a word or a sentence.

    \b
      fstlang draw nouns.fstl --use Words -o words.svg
      fstlang draw english --word foxes -o foxes.png
      fstlang draw sentences --sentence "she eats a red apple" -o tree.svg
    """
    from fstlang.models.pictures import picture_of
    from fstlang.workbench.drawing.machines import TooLargeToDraw
    from fstlang.workbench.drawing.pictures import write_picture

    options.require_picture(output)
    checked_arguments([word or "", sentence or ""])
    if (view := options.one_of(chart=chart, forest=forest, dependencies=dependencies)) and sentence is None:
        raise click.UsageError(f"--{view} needs --sentence")
    options.refuse_without("sentence", sentence is not None, tree=tree)
    options.refuse_without("chart", chart, splits=splits, pointers=pointers, probabilities=probabilities)
    options.one_of(forest=forest, tree=tree)
    bundle = model.bundle()
    chosen = model_in(bundle, [name for name, kind in sorted(KINDS.items()) if kind.offers(Kind.picture)])
    wanted = View(word, expand, sentence, chart, forest, dependencies, tree, splits, pointers, probabilities)
    if sentence is not None and isinstance(chosen, Transducer):
        hint = "a tree needs a grammar, such as `sentences` for English; a machine takes --word"
        raise click.UsageError(f"--sentence is not for {chosen.noun}, such as {chosen.name}\nhint: {hint}")
    options.refuse(chosen, **{name: name not in kind_of(chosen).views for name in wanted.given})
    try:
        with showing_progress():
            announce("drawing")
            write_picture(picture_of(chosen, wanted), output)
    except TooLargeToDraw as error:
        if outlined := ", ".join(_outlined_definitions(bundle)):
            found = error.diagnostics[0]
            error.diagnostics = [replace(found, hint=f"{found.hint}; or a part, with --use and one of: {outlined}")]
        raise


def _outlined_definitions(bundle: Bundle) -> list[str]:
    from fstlang.workbench.drawing.machines import is_drawable

    models = (bundle.model(name) for name in bundle.makers)
    return [m.name for m in models if isinstance(m, Transducer) and m.diagram and is_drawable(m.diagram.table)]
