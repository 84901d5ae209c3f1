"""Finished machines in the formats of other tools, to read and to write."""
