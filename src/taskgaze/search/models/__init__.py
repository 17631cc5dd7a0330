"""The search models that need no pretrained network."""
