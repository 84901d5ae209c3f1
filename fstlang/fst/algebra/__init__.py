"""The algebra of weighted transducers, over arc tables."""
