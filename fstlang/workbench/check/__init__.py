"""What compiles but is probably wrong."""
