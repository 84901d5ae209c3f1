"""Attributes, paradigms and guessers: the forms of a reference grammar, which `expansion` turns into ordinary nodes."""
