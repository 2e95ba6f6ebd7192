"""A player's page: their results, statistics and unfinished races."""
