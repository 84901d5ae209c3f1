"""`fstlang lsp`: the language server."""
