"""The playground that `fstlang serve` offers to a browser."""
