"""`fstlang evaluate`: one click command for each kind of model."""
