"""Fitting each map that has numbers to fit, for `taskgaze train`."""
