"""Kalman estimates, association, and the memory of what has been looked at."""
