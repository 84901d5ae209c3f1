"""Work on many files, spread over the workers of a Dask scheduler. All machines must see the same folders."""
