"""What the operator can do to a player or a result."""
