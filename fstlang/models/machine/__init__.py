"""Transducers as a kind of model. Their engine is `fst`, and their tools are `workbench`."""
