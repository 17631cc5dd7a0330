"""Routines that find the objects which a robot file tracks, one detector a file."""
