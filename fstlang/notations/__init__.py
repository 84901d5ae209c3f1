"""Other tools' notations for transducers, one package each."""
