"""Fitting the walking policy of `lookahead`: a compiled rehearsal, and fitted Q-iteration."""
