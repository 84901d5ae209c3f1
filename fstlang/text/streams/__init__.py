"""The streams of Apertium and of Constraint Grammar."""
