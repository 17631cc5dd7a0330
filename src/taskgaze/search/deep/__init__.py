"""The search models that stand on pretrained networks; the only part of `search` with torch."""

from taskgaze.errors import needs_extra

with needs_extra("learned", "This search model"):
    import torch  # noqa: F401
    import transformers  # noqa: F401
