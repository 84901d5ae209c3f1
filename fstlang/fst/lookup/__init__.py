"""Applying a transducer to words."""
