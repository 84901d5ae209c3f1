"""Two-level rules in twolc."""
