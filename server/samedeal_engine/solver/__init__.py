"""Search over the games. No I/O."""
