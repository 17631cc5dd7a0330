"""A grid of settings, arbiters and seeds, played on Dask and resumed where it stopped."""
