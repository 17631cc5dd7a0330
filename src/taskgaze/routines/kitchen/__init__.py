"""Seeing the things on a kitchen table: where they stand, which is fixated, how full the cup is."""
