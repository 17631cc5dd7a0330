"""Running episodes, comparing arbiters, scoring against people, and reporting on it all."""
