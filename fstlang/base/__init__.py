"""What every layer needs: errors with places, limits, files, symbols, workers, and what a model is."""
