"""Search models against people's scanpaths: the scores, and the fitting of those that learn."""
