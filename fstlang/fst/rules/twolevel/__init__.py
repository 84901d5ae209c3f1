"""Two-level rules (Koskenniemi 1983)."""
