"""Working at a table: finding things, remembering them, and guiding the hands to them."""
