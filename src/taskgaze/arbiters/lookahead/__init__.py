"""The arbiter that values a look by all that follows from it."""
