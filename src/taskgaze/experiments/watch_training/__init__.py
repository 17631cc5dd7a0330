"""Fitting the sweeping policy of `lookahead`: a compiled simulator, its settings, and PPO."""
