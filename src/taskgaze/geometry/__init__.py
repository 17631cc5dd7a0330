"""Angles, the camera model and the head's reach: geometry with no state and no settings."""
