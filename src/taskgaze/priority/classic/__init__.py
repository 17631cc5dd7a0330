"""The field's hand-built maps, one file each. None of them needs torch."""
