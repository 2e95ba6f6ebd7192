"""Who is online, and each player's own socket."""
