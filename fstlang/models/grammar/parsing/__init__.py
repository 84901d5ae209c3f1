"""The CKY parser, its tables and its chart."""
