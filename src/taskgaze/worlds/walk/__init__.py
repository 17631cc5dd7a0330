"""The pavement with its litter and obstacles: rendered, and as in the paper."""
