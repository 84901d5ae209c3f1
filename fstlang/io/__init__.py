"""Files that hold data: tables, CoNLL-U, streams and compiled models."""
