"""Each module here enters its writers in the table. All are loaded at start-up, so none imports a model's code."""
