"""Chunks, names and relations, found by patterns over words and tags."""
