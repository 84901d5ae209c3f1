"""Which way up another tool's machine is.

hfst-lookup and lt-proc read the input side, so their analysers have the surface forms there. Here, as in foma, the
analyses are the upper side, which is the input side of every file format.
"""

import re
from typing import get_args

from fstlang.base.symbols import FIRST_SYMBOL
from fstlang.fst.algebra.relations import invert
from fstlang.fst.table import ArcTable, Side

# +N, Pfx+, <n> and [N]; but not {A} or ^DIM, which a generator has on its lower side.
_TAG = re.compile(r"\+\w.*|\w.*\+|<.+>|\[.+\]")
_TOLERATED_SHARE = 0.1  # a large analyser may read a few symbols that look like tags


def upright(table: ArcTable) -> ArcTable:
    """The machine inverted, if its tags are on the lower side."""
    above, below = (
        {label for label in table.labels_on(side) if label >= FIRST_SYMBOL and _TAG.fullmatch(table.symbol(label))}
        for side in get_args(Side)
    )
    least = 2 if table.is_open else 1  # an open machine that writes one tag is a rule
    is_analyser = len(below - above) >= least and len(above - below) <= _TOLERATED_SHARE * len(below - above)
    return invert(table) if is_analyser else table
