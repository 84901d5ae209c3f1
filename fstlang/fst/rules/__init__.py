"""Spelling rules and the ways that morphemes combine, as machines."""
