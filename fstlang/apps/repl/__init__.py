"""`fstlang repl`: define a grammar and try it, line by line."""
