"""Reports: single HTML pages that open offline, and the figures and video inside them."""
