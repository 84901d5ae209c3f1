"""Every limit on input. docs/limits.md lists them for users."""

from fstlang.base.diagnostics import FstlangError
from fstlang.base.host import public

MAX_STATES = 10_000_000
MAX_ARCS = 60_000_000
# Determinising can grow exponentially, so it stops long before MAX_STATES when its input is small.
MAX_SUBSETS = 1_000_000
SUBSETS_PER_INPUT_STATE = 20
# Where determinising only tidies up, giving up costs nothing but size.
MAX_OPTIMIZING_SUBSETS = 200_000
MAX_TWO_LEVEL_STATES = 100_000
MAX_SUBSET_MEMBERS = 200_000_000
# How far two transducers may drift apart, in symbols, while they are intersected or subtracted.
MAX_DELAY = 64
MAX_PRODUCT_STEPS = 1_000_000

MAX_SOURCE_BYTES = 1_000_000_000
MAX_TABLE_CELLS = 50_000_000  # where short rows are padded to the width of a long one
MAX_IMPORT_DEPTH = 50
MAX_SCRIPT_STATEMENTS = 200_000
MAX_EXPANSIONS = 1_000_000
MAX_NESTING = 120
MAX_REPEAT = 10_000
MAX_CLASS_SIZE = 200_000
MAX_WEIGHT = 1e9
MAX_LISTED_PAIRS = 1_000_000
MAX_SYNTAX_ERRORS = 50

MAX_LETTER_LOOP_ARCS = 32  # followed to see whether a long letter lies on a loop, and so is free text
MAX_WORD_BYTES = 1_000_000
MAX_RESULTS = 100_000
RESULTS_OF_INFINITELY_MANY = 100
MAX_RESULT_BYTES = 10_000_000

MAX_EXPLAINED_LENGTH = 300
MAX_DRAWN_STATES = 150
MAX_DRAWN_ARCS = 400
MAX_PRINTED_SIZE = 20_000


@public
class LimitError(FstlangError):
    """The input is past a stated limit."""


def too_large(what: str, limit: int, hint: str = "") -> LimitError:
    return LimitError(f"it needs more than the limit of {limit:,} {what}", hint=hint)
