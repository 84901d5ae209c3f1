"""The `tokenizer` declaration. The model itself is in `text`, since every other model uses it."""
