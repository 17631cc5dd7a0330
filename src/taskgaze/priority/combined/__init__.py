"""Ehinger's model of search: saliency, target features and scene context."""
