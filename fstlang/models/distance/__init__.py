"""Minimum edit distance, and the `edits` declaration."""
