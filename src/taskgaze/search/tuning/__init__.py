"""Selective Tuning (Tsotsos et al. 1995; Rothenstein and Tsotsos 2006)."""
