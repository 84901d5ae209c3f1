"""Lexicons in lexc."""
