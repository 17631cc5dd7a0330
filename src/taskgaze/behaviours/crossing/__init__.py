"""Crossing a street: reaching its kerbs, and waiting for its signal."""
