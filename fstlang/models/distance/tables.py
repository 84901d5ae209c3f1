"""An edit distance as the textbook shows it: the table with a cheapest path, and the two strings lined up."""

from fstlang.base import limits
from fstlang.models.distance.alignment import Alignment

GAP = "*"


def cost_text(cost: float) -> str:
    return f"{cost:.12g}"


def table_rows(alignment: Alignment) -> list[list[str]]:
    """The source runs down and the target across. The cells of the path are in brackets."""
    if alignment.table.size > limits.MAX_PRINTED_SIZE:
        raise limits.too_large("cells to print", limits.MAX_PRINTED_SIZE, "use --format tsv or --format json")
    path = [(0, 0)]
    for step in alignment.steps:
        path.append((path[-1][0] + len(step.source), path[-1][1] + len(step.target)))
    rows = [["", *(f" {letter}" for letter in ("#", *alignment.target))]]
    for i, (letter, costs) in enumerate(zip(("#", *alignment.source), alignment.table.tolist(), strict=True)):
        cells = (f"[{cost_text(cost)}]" if (i, j) in path else f" {cost_text(cost)}" for j, cost in enumerate(costs))
        rows.append([letter, *cells])
    return rows


def alignment_rows(alignment: Alignment) -> list[list[str]]:
    """The source, the target, and the initial of each edit."""
    steps = alignment.steps
    return [
        [" ".join(step.source) or GAP for step in steps],
        [" ".join(step.target) or GAP for step in steps],
        ["" if step.operation == "keep" else step.operation[0] for step in steps],
    ]
