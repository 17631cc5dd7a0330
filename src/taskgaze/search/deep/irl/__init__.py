"""`irl`: search by a policy that is learned from people's scanpaths (Yang et al. 2020)."""
