"""Where a game's time went, and the game as text."""
