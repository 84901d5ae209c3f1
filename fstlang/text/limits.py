"""Limits on running text. docs/text.md lists them for users."""

MAX_LINE_CHARACTERS = 20_000_000
MAX_TEXT_CHARACTERS = 1_000_000_000  # in one call; the kernel counts letters in 32 bits
MAX_DENSE_CELLS = 200_000_000
