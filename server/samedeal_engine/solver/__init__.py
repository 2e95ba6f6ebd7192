"""A solver for every game, which proves deals winnable and gives hints. It does no I/O."""
