"""Tokens, sentences and analyses; splitting and searching running text."""
