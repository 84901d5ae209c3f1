"""Limits on running text and token patterns. docs/limits.md lists them for users."""

MAX_LINE_CHARACTERS = 20_000_000
MAX_TEXT_CHARACTERS = 1_000_000_000  # in one call; the kernel counts letters in 32 bits
MAX_DENSE_CELLS = 200_000_000
MAX_AFFIX = 20
MAX_PATTERN_NESTING = 50
MAX_PATTERN_SIZE = 10_000  # tests, once counted repetitions are written out
