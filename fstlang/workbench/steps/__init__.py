"""The constructions of a textbook on automata, step by step. They are written to be shown, and are not fast."""
