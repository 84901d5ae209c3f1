"""Pictures of what models give: trees, charts and trellises."""

import pydot

from fstlang.models.tagging.trellis import Trellis
from fstlang.parsing.chart import Chart
from fstlang.parsing.trees import Tree
from fstlang.tools.drawing import given_options
from fstlang.tools.drawing.grammars import sentence_picture, tree_picture
from fstlang.tools.drawing.taggers import trellis_picture


def result_picture(result: object, **options: str | bool | None) -> pydot.Dot:
    if not isinstance(result, Tree | Chart | Trellis):
        raise TypeError(f"a model, a tree, a chart or a trellis can be drawn, not {type(result).__name__}")
    given = given_options(**options)
    if unfit := given.keys() - (("chart", "forest") if isinstance(result, Chart) else ()):
        raise ValueError(f"{min(unfit)} is not for a {type(result).__name__}")
    if isinstance(result, Chart):
        return sentence_picture(result, "forest" if given.get("forest") else "chart")
    return tree_picture(result) if isinstance(result, Tree) else trellis_picture(result)
