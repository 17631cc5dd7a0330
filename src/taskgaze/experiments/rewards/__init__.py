"""Modular inverse reinforcement learning: what a walker cares about, from where they walked."""
