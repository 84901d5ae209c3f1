"""The limits of taggers."""

MAX_TAGS = 4_000
MAX_CRF_TAGS = 1_000  # training takes time in proportion to their square
MAX_TRELLIS_CELLS = 50_000_000
MAX_SHOWN_CELLS = 100_000
MAX_DRAWN_CELLS = 150
MAX_TEMPLATES = 500
MAX_OFFSET = 20
MAX_FEATURE_WEIGHT = 100
MAX_ITERATIONS = 100_000
MAX_RULES = 100_000
MAX_TRANSDUCER_ENTRIES = 1_000_000
MAX_KEPT_STEPS = 5_000  # between the cells of a trellis; with more, a picture has numbers only on the back-pointers
