"""Every limit on edit distances and edit transducers. docs/limits.md lists them."""

MAX_CELLS = 10_000_000_000
MAX_ALIGNMENT_CELLS = 25_000_000
MAX_SWAPPED_LETTERS = 1_000
MAX_COUNTED_EDITS = 100
MAX_ALIGNED_CELLS = 100_000_000  # the products of the lengths of all the pairs that are learned from
