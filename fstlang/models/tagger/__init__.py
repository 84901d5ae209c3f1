"""Taggers: one label for each word of a sentence, by rules or by a model learned from a corpus."""
