"""`draw`, for any kind of model and for what models give: trees, charts and trellises."""

import pydot

from fstlang.base.diagnostics import FstlangError
from fstlang.base.model import Model
from fstlang.models.kind import Kind, View
from fstlang.models.registry import kind_of

WHOLE = View()


def _refuse_others(view: View, heeded: tuple[str, ...], noun: str) -> None:
    if unfit := [name for name in view.given if name not in heeded]:
        raise ValueError(f"{unfit[0]} is not for {noun}")


def picture_of(model: Model, view: View = WHOLE) -> pydot.Dot:
    if not (kind := kind_of(model)).offers(Kind.picture):
        raise FstlangError(f"{model.name} is {model.noun}, which has no picture")
    _refuse_others(view, kind.views, model.noun)
    return kind.picture(model, view)


def result_picture(result: object, view: View) -> pydot.Dot:
    from fstlang.models.grammar.chart import Chart, Parse
    from fstlang.models.grammar.dependencies import Dependencies
    from fstlang.models.grammar.drawing import dependencies_picture, sentence_picture, tree_picture
    from fstlang.models.grammar.trees import Tree
    from fstlang.models.tagger.drawing import trellis_picture
    from fstlang.models.tagger.trellis import Trellis
    from fstlang.workbench.steps.construction import Construction
    from fstlang.workbench.steps.slides import construction_picture

    if isinstance(result, Construction):
        _refuse_others(view, (), "a construction")
        return construction_picture(result)
    if not isinstance(result, Tree | Dependencies | Chart | Trellis):
        raise TypeError(f"a model, a tree, a chart or a trellis can be drawn, not {type(result).__name__}")
    heeded: tuple[str, ...] = ("dependencies",) if isinstance(result, Parse | Dependencies | Chart) else ()
    heeded += ("chart", "forest", "tree", "splits", "pointers", "probabilities") if isinstance(result, Chart) else ()
    _refuse_others(view, heeded, f"a {type(result).__name__}")
    if isinstance(result, Dependencies):
        return dependencies_picture(result)
    if view.dependencies and isinstance(result, Parse):
        return dependencies_picture(result.dependencies())
    if isinstance(result, Chart):
        return sentence_picture(result, view._replace(chart=not (view.forest or view.dependencies)))
    return tree_picture(result) if isinstance(result, Tree) else trellis_picture(result)
