"""xfst's merge, which fills the class symbols of a template (Beesley and Karttunen 2000)."""

from fstlang.base import limits
from fstlang.base.symbols import RESERVED
from fstlang.fst.algebra.aligned import aligned_difference
from fstlang.fst.algebra.boolean import strings_of
from fstlang.fst.algebra.optimization import minimize, optimize
from fstlang.fst.algebra.rational import concat, star, union
from fstlang.fst.algebra.relations import compose, project, require_acceptor
from fstlang.fst.alphabet import harmonize, used_symbols
from fstlang.fst.atoms import ANY_SYMBOL, one_of, string
from fstlang.fst.table import NOT_FINAL, Arc, ArcTable


def merged(template: ArcTable, filler: ArcTable, classes: ArcTable) -> ArcTable:
    """`classes` maps each class symbol to its members.

    Of the ways to fill one template, those are dropped that leave open a slot which another way fills as well.
    """
    operands = [minimize(require_acceptor(table, "each side of a merge")) for table in (template, filler)]
    # While it is built, the upper side is the template, with a mark on each slot that was filled.
    marks = {slot: RESERVED + "filled " + slot for slot in used_symbols(project(classes, "upper"))}
    template, filler, classes = harmonize([*operands, classes], marks.values())
    marked = {template.label_of[slot]: template.label_of[mark] for slot, mark in marks.items()}
    fits = set(classes.arcs[["upper", "lower"]].tolist())
    found = [(0, 0)]
    number_of = {found[0]: 0}
    rows: list[list[Arc]] = []
    for here, there in found:
        if len(found) > limits.MAX_PRODUCT_STEPS:
            raise limits.too_large("pairs of states to merge", limits.MAX_PRODUCT_STEPS)
        rows.append([])
        offered = filler.leaving(there)
        for slot, _, target, weight in template.leaving(here):
            fillings = [arc for arc in offered if (slot, arc[0]) in fits]
            for label, _, onward, cost in fillings or [(slot, slot, there, 0)]:
                if number_of.setdefault((target, onward), len(found)) == len(found):
                    found.append((target, onward))
                rows[-1].append((marked[slot] if fillings else slot, label, number_of[target, onward], weight + cost))
    ends = {at: float(template.finals[here] + filler.finals[there]) for at, (here, there) in enumerate(found)}
    result = optimize(ArcTable.from_rows(template.alphabet, rows, {at: w for at, w in ends.items() if w != NOT_FINAL}))
    ways, same = strings_of(result, "upper"), union(ANY_SYMBOL, one_of(marks.values()))
    opening = union(*(string([mark], [slot]) for slot, mark in marks.items()))
    lesser = strings_of(compose(ways, concat(star(same), opening, star(union(same, opening)))), "lower")
    return project(compose(aligned_difference(ways, lesser), result), "lower")
