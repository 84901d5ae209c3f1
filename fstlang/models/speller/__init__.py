"""Noisy-channel spelling correction: an error model, the words with their priors, and the search through both."""
