"""People's fixations: reading them, scoring maps against them, and fitting maps to them."""
