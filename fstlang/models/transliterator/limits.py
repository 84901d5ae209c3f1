"""The limits of transliterators."""

MAX_SYMBOLS = 100  # on one side of a pair; aligning takes time in proportion to the product of the sides
MAX_ORDER = 12
MAX_UNIT = 4  # symbols on one side of a unit
