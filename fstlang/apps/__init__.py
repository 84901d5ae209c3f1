"""The front ends. None imports another."""
