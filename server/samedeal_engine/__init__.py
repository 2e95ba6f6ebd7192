"""Cards, deals, the rule sets as data, the board and a player's view of it. No I/O."""
