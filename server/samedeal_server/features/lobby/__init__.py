"""The public lobby: who waits, and the listed races."""
