"""The parts of `fstlang tag`: its input, its answers, and their formats."""
