"""The `tagger` and `chunker` declarations."""
