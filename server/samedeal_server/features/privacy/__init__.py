"""How long the site keeps what it stores about a player."""
