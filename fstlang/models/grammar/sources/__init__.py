"""The `grammar` declaration."""
