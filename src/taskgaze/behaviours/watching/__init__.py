"""Everyday behaviours for a head that watches a room: track, revisit, explore and look_at."""
