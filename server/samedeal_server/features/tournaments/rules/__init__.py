"""Pairing, scoring and repetition, with no I/O."""
