"""Every limit on spelling. docs/limits.md lists those that refuse an input."""

MAX_EDITS = 5
MAX_LEARNED_DISTANCE = 4  # a pair that lies further apart is two words, and is not learned from
MAX_ALIGNMENTS = 8  # of one pair, in learning
MAX_SUGGESTIONS = 1_000
MAX_WORD_LETTERS = 200
MAX_ALPHABET = 1 << 21  # the kernel packs three letters into 64 bits
MAX_SEARCH_STEPS = 5_000_000
MAX_EXPORTED_LETTERS = 500  # the error model of a .zhfst file has arcs for each pair of them
