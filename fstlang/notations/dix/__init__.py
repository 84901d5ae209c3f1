"""Apertium's dictionaries (.dix), and their lists of equivalent characters (.acx)."""
