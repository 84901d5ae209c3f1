"""Transducers learned from pairs of words: joint n-gram models."""
