"""Every limit of base, fst, io, language and workbench: where input is refused, or an answer is cut short.

docs/limits.md lists them for users. Each kind of model, and text, has a `limits.py` of its own. A budget that only
chooses among methods, or orders a search, stands beside its algorithm.
"""

from fstlang.base.diagnostics import FstlangError
from fstlang.base.host import public

MAX_STATES = 10_000_000
MAX_ARCS = 60_000_000
# Determinising can grow exponentially, so it stops long before MAX_STATES when its input is small.
MAX_SUBSETS = 1_000_000
SUBSETS_PER_INPUT_STATE = 20
# Where determinising only optimizes, giving up costs nothing but size.
MAX_OPTIMIZING_SUBSETS = 200_000
MAX_TWO_LEVEL_STATES = 100_000
MAX_SUBSET_MEMBERS = 200_000_000
# How far two transducers may lag behind each other, in symbols, while they are intersected or subtracted.
MAX_DELAY = 64
MAX_PRODUCT_STEPS = 1_000_000
MAX_INTERLEAVED_ARCS = 10_000_000
MAX_FLAG_MOVES = 10_000_000
MAX_FLAG_SEARCH_STEPS = 30_000_000  # past this, `check` and `diff` judge features in groups
MAX_FLAG_SEARCH_FEATURES = 5_000

MAX_SOURCE_BYTES = 1_000_000_000
MAX_TABLE_CELLS = 50_000_000  # where short rows are padded to the width of a long one
MAX_WORKBOOK_BYTES = 500_000_000  # unpacked
MAX_WORKBOOK_CELLS = 20_000_000  # of one sheet, from A1 to its last row and column
MAX_LTTOOLBOX_NAMES = 100_000  # of tags, and of sections, in a binary
MAX_PARADIGM_COPIES = 2_000_000  # in one paradigm or section of a .dix
MAX_HFST_SYMBOLS = 65_534  # optimized lookup numbers them in 16 bits
MAX_TITLE_ROWS = 4
MAX_IMPORT_DEPTH = 50
MAX_SCRIPT_STATEMENTS = 200_000
MAX_EXPANSIONS = 1_000_000
MAX_NESTING = 120
MAX_ENTRY_CLASSES = 500  # combinations of attributes that the words of one expression may have
MAX_RULE_SETTINGS = 10_000  # of the variables of one rule
MAX_REPEAT = 10_000
MAX_CLASS_SIZE = 200_000
MAX_WEIGHT = 1e9
MAX_PATH_WEIGHT = 1e12  # what 64-bit millionths allow; see _guards.pxd
MAX_LISTED_PAIRS = 1_000_000
MAX_SYNTAX_ERRORS = 50

MAX_LETTER_LOOP_ARCS = 32  # followed to see whether a long letter lies on a loop, and so is free text
MAX_REORDERED_MARKS = 6  # on one letter; more are matched only in the order of NFD
MAX_WORD_BYTES = 1_000_000
MAX_MATCH_BYTES = 100_000  # how far ahead an entry is sought in running text
MAX_SEARCHED_ARCS = 5_000_000  # for one word in a back-off model
MAX_REWRITTEN_CHARACTERS = 20_000_000
MAX_WEIGHED_ANALYSES = 1000  # of one word of a corpus, the lightest first
MAX_RESULTS = 100_000
RESULTS_OF_INFINITELY_MANY = 100
MAX_RESULT_BYTES = 10_000_000

MAX_EXPLAINED_LENGTH = 300
MAX_DERIVATIONS = 10
MAX_STRUCTURE_DEPTH = 60  # `explain` and `check` take deeper parts as wholes, as they do past the next three
MAX_UNROLLED_COPIES = 20
MAX_MORPHOTACTIC_LINKS = 20_000
MAX_PIPELINES = 500
MAX_DEAD_ENTRIES = 2_000
MAX_FALSE_DIFFERENCES = 5_000  # then `diff` says "perhaps more"
MAX_DRAWN_LABELS = 40
MAX_DRAWN_ANALYSES = 20
MAX_DRAWN_PATHS = 200
MAX_DRAWN_STATES = 150
MAX_DRAWN_ARCS = 400
MAX_PRINTED_SIZE = 20_000
MAX_STEP_STATES = 64  # in any machine of a construction that is shown step by step
MAX_STEP_ARCS = 5_000
MAX_STEP_EXPRESSION = 4_000  # characters
MAX_UNGROUPED_COLUMNS = 6  # with more symbols, those that act alike share a column
MAX_DRAWN_STEP_PARTS = 2_000  # arrows and rows, in all the steps of one picture


@public
class LimitError(FstlangError):
    """The input is past a stated limit."""


def too_heavy() -> LimitError:
    limit = f"{MAX_PATH_WEIGHT:.0e}".replace("+", "")
    return LimitError(f"the weights of a path add up to more than the limit of ±{limit}", hint="use smaller weights")


def too_large(what: str, limit: int, hint: str = "") -> LimitError:
    return LimitError(f"it needs more than the limit of {limit:,} {what}", hint=hint)
