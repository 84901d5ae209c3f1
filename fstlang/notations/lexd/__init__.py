"""Lexicons and patterns in lexd."""
