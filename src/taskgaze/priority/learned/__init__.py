"""Maps read out from pretrained networks; the only part of `priority` that imports torch."""

from taskgaze.errors import needs_extra

with needs_extra("learned", "A learned map"):
    import safetensors  # noqa: F401
    import tokenizers  # noqa: F401
    import torch  # noqa: F401
