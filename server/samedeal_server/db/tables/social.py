"""The tables of who is online, who follows or blocks whom, and duels."""
