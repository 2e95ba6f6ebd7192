"""One player's challenge to another, with a reserved seat."""
