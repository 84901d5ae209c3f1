"""The `tagger` declaration, and the lines that the `chunker` declaration shares with it."""
