"""Limits on spelling. docs/spelling.md lists them for users."""

MAX_EDITS = 5
MAX_SUGGESTIONS = 1_000
MAX_WORD_LETTERS = 200
MAX_SEARCH_STEPS = 5_000_000
